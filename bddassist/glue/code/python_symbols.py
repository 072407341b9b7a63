"""The symbols of a Python file."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from bddassist.glue.code.symbols import Argument, Import, Symbol
from bddassist.glue.code.syntax import UNKNOWN, Chain, chain, children, dedented, field, parse, text, walk

_BLOCKS = ("if_statement", "else_clause", "elif_clause", "try_statement", "except_clause", "block")
_PROPERTIES = {"property", "cached_property", "lazyproperty", "setter"}


def read_python(file: str, source: str) -> Symbol:
    root = parse(source, "python")
    imports = [pair for node in _statements(root) for pair in _imports(node)]
    return Symbol(
        PurePosixPath(file).stem,
        "module",
        file,
        members=tuple(_members(root, file, "")),
        imports={name: each for name, each in imports if name != "*"},
        star_imports=tuple(each for name, each in imports if name == "*"),
    )


def attributes_set(function: Symbol, holder: str) -> Iterator[Symbol]:
    """What a function stores on `self`, or on behave's context."""
    if f"{holder}." not in function.code:
        return
    known = {argument.name: argument.type for argument in function.arguments} | function.body.declared
    for node in function.body.nodes:
        if node.type == "assignment" and (left := node.child_by_field_name("left")):
            for target in [left] if left.type == "attribute" else children(left):
                if target.type == "attribute" and field(target, "object") == holder:
                    type = _assigned_type(node) if target == left else UNKNOWN
                    type = known.get(type[0], type) if len(type) == 1 else type
                    place = function.file, function.line, function.line, function.owner
                    yield Symbol(field(target, "attribute"), "field", *place, type)


def _statements(node: Node | None) -> Iterator[Node]:
    for child in children(node):
        yield from _statements(child) if child.type in _BLOCKS else [child]


def _members(block: Node | None, file: str, owner: str) -> Iterator[Symbol]:
    for whole in _statements(block):
        node = whole.child_by_field_name("definition") or whole
        decorators = (chain(children(each)[0])[-1] for each in children(whole) if each.type == "decorator")
        marks = frozenset(name.removesuffix("()") for name in decorators)
        place = file, whole.start_point.row + 1, whole.end_point.row + 1, owner
        name, body = field(node, "name"), node.child_by_field_name("body")
        marks |= {"private"} if name.startswith("_") else set()
        if node.type == "class_definition":
            yield Symbol(name, "class", *place, members=_class_members(body, file, name), bases=_bases(node))
        elif node.type == "function_definition":
            arguments = tuple(_arguments(node))[bool(owner) and "staticmethod" not in marks :]
            type = chain(node.child_by_field_name("return_type")) or _returned_type(body)
            code = "\n".join(map(dedented, children(body)))
            marks |= {"static"} if marks & {"staticmethod", "classmethod"} else set()
            yield Symbol(
                name, "field" if marks & _PROPERTIES else "function", *place, type, arguments, marks, code
            )
        elif node.type == "expression_statement":
            for each in (each for each in walk(node) if each.type == "assignment"):
                for target in (text(n) for n in walk(each.named_children[0]) if n.type == "identifier"):
                    yield Symbol(target, "field", *place, _assigned_type(each))


def _class_members(body: Node | None, file: str, name: str) -> tuple[Symbol, ...]:
    members = list(_members(body, file, name))
    stored = {each.name: each for member in reversed(members) for each in attributes_set(member, "self")}
    declared = {member.name for member in members}
    return (*members, *(each for each in stored.values() if each.name not in declared))


def _bases(node: Node) -> tuple[Chain, ...]:
    bases = children(node.child_by_field_name("superclasses"))
    answers_anything = [UNKNOWN] if "def __getattr__" in text(node) or "setattr(self," in text(node) else []
    return (*(chain(base) for base in bases if text(base) != "object"), *answers_anything)


def _arguments(function: Node) -> Iterator[Argument]:
    for node in children(function.child_by_field_name("parameters")):
        if names := [each for each in walk(node) if each.type == "identifier"]:
            type = chain(node.child_by_field_name("type")) or UNKNOWN
            yield Argument(text(names[0]), type, "default" in node.type, text(node).startswith("*"))


def _assigned_type(assignment: Node) -> Chain:
    return chain(assignment.child_by_field_name("type") or assignment.child_by_field_name("right")) or UNKNOWN


def _returned_type(body: Node | None) -> Chain:
    last = children(body)[-1:]
    results = [n for each in last for n in walk(each) if n.type in ("return_statement", "yield")]
    found = chain(children(results[0])[0]) if results and children(results[0]) else UNKNOWN
    return found if len(found) == 1 and found[0].endswith("()") else UNKNOWN


def _imports(node: Node) -> Iterator[tuple[str, Import]]:
    if node.type not in ("import_statement", "import_from_statement"):
        return
    module = field(node, "module_name")
    start = f"from {module} import" if module else "import"
    source = tuple(module.removesuffix(".").split(".")) if module else ()
    if any(child.type == "wildcard_import" for child in children(node)):
        yield "*", Import(source, f"{start} *")
    for each in node.children_by_field_name("name"):
        alias, path = field(each, "alias"), (field(each, "name") or text(each)).split(".")
        yield alias or path[0], Import((*source, *(path if alias else path[:1])), f"{start} {text(each)}")
