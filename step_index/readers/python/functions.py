"""What a step function's own code tells about it."""

import ast
import re
from collections.abc import Container
from dataclasses import dataclass

from step_index.patterns.pattern import Declared
from step_index.readers.comments import doc_and_heading

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(frozen=True)
class Facts:
    parameters: tuple[str, ...] = ()
    declared: tuple[Declared, ...] = ()
    doc: str = ""
    heading: str = ""
    takes_table: bool = False
    table_columns: tuple[str, ...] = ()
    takes_doc_string: bool = False
    first_line: int = 0


def facts_of(node: FunctionNode, lines: list[str], *, has_context: bool, bound: int) -> Facts:
    """`bound` parameters are already filled. behave passes a context; pytest-bdd has reserved names."""
    arguments = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs][bound:]
    names = [argument.arg for argument in arguments]
    if has_context:
        table, text = (f"{names[0] if names else 'context'}.{name}" for name in ("table", "text"))
        arguments = arguments[1:]
    else:
        table, text = "datatable", "docstring"
    first_line = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    nodes = list(ast.walk(node)) if re.search(rf"\b(?:{table}|{text})\b", source) else []
    comment, heading = doc_and_heading(_comment_above(lines, first_line))
    return Facts(
        parameters=tuple(argument.arg for argument in arguments),
        declared=tuple(_declared(argument.annotation) for argument in arguments),
        doc="" if isinstance(node, ast.Lambda) else ast.get_docstring(node) or comment,
        heading=heading,
        takes_table=_needs(nodes, table) if has_context else table in names,
        table_columns=_columns(nodes, table),
        takes_doc_string=_needs(nodes, text) if has_context else text in names,
        first_line=first_line,
    )


def _declared(annotation: ast.expr | None) -> Declared:
    match annotation:
        case ast.Name("int"):
            return "integer"
        case ast.Name("float" | "Decimal"):
            return "number"
    return None


def _comment_above(lines: list[str], first_line: int) -> list[str]:
    start = first_line - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return lines[start : first_line - 1]


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _mentions(node: ast.AST, names: Container[str]) -> bool:
    return any(_dotted(inner) in names for inner in ast.walk(node))


def _needs(nodes: list[ast.AST], name: str) -> bool:
    """It reads the attachment, and never asks whether there is one."""
    tests = [n.test for n in nodes if isinstance(n, ast.If | ast.IfExp)]
    tests += [n.values[0] for n in nodes if isinstance(n, ast.BoolOp)]
    questions = (name, f"not {name}", f"{name} is None", f"{name} is not None")
    reads = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load))
    return name in map(_dotted, reads) and not any(ast.unparse(test) in questions for test in tests)


def _columns(nodes: list[ast.AST], table: str) -> tuple[str, ...]:
    """The keys by which rows of the table are read."""
    rows = {table}
    for node in nodes:
        if isinstance(node, ast.For | ast.comprehension) and _mentions(node.iter, rows):
            rows |= {n.id for n in ast.walk(node.target) if isinstance(n, ast.Name)}
        elif isinstance(node, ast.Assign) and _mentions(node.value, [table]):
            rows |= {target.id for target in node.targets if isinstance(target, ast.Name)}
    found = []
    for node in nodes:
        match node:
            case ast.Subscript(row, ast.Constant(str(key)), ast.Load()) | ast.Call(
                ast.Attribute(row, "get"), [ast.Constant(str(key)), *_]
            ) if ast.unparse(row).split("[")[0].removesuffix(".rows") in rows:
                found.append((node.lineno, node.col_offset, key))
    return tuple(dict.fromkeys(key for _, _, key in sorted(found)))
