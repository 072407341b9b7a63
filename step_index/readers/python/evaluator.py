"""Calls and attributes, and the hooks by which a runner's reader models its library."""

import ast
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from step_index.errors import Problem
from step_index.readers.python import operations
from step_index.readers.python.file_access import path_method
from step_index.readers.python.imports import Imports
from step_index.readers.python.library import library_of
from step_index.readers.python.sources import Sources
from step_index.readers.python.values import (
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Module,
    Native,
    Parent,
    Partial,
    Raised,
)
from step_index.suite import Gap

DEEPEST_CALL = 40
DRY_RUN = "Run `bddassist check --dry-run` to ask the runner."
_LOADING_METHODS = ("load_module", "exec_module", "load_source", "run_path", "exec_file", "load_step_modules")


class Evaluator(Imports):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self.gaps: list[Gap] = []
        self.lost_modules = False  # some import could not be followed
        self.library = library_of(self)

    def modelled(self, external: External) -> Any:
        """Our stand-in for a name in a library, else that name."""
        return self.library.get(external.name, external)

    def star_names(self, library: str) -> dict[str, Any]:
        names = (name.rpartition(".") for name in self.library)
        return {name: self.library[f"{owner}.{name}"] for owner, _, name in names if owner == library}

    def builtin(self, name: str) -> Any:
        return self.library.get(f"builtins.{name}", UNKNOWN)

    def note(self, cause: str, remedy: str = "") -> Problem:
        file = self.frames[-1].module.file if self.frames else None
        files = self.sources.files
        return Problem(files.name(file or files.root), self.line or None, cause, remedy or DRY_RUN)

    def lose_track(self, cause: str, remedy: str = "", *, of_modules: bool = False) -> None:
        # The application's own modules are read only for their constants, and hide no steps.
        if not self.reading_constants:
            self.gaps.append(Gap(self.note(cause, remedy)))
            self.lost_modules |= of_modules

    def attribute(self, value: Any, name: str) -> Any:
        if name in _LOADING_METHODS and not isinstance(value, Module | Instance):
            self.lose_track("Modules are loaded here at run time.", of_modules=True)
        match value:
            case Module():
                return self.module_attribute(value, name)
            case External():
                return self.modelled(External(f"{value.name}.{name}", value.missing))
            case Function(ast.FunctionDef() as node) if name == "__doc__" and name not in value.attributes:
                return ast.get_docstring(node, clean=False)
            case Function():
                return value.attributes.get(name, value.name if name == "__name__" else UNKNOWN)
            case Parent(of, Instance(of=Class() as actual) as heir):
                return self._bound(actual.lookup(name, after=of), heir, actual)
            case Parent(of, Class() as heir):
                return Partial(heir.lookup(name, after=of), (heir,))
            case Class():
                if name == "__members__" and value.members is not None:
                    return {member.attributes["name"]: member for member in value.members}
                return value.name if name == "__name__" else self._bound(value.lookup(name), None, value)
            case Instance():
                if name in value.attributes or value.of is None:
                    return value.attributes.get(name, UNKNOWN)
                return (
                    value.of if name == "__class__" else self._bound(value.of.lookup(name), value, value.of)
                )
            case Partial():
                return value.function if name == "func" else self.attribute(value.function, name)
            case Path() if method := path_method(self.sources.files, value, name):
                return method
        return operations.plain_attribute(value, name)

    def _bound(self, member: Any, instance: Instance | None, owner: Class) -> Any:
        if not isinstance(member, Function) or member.role == "staticmethod":
            return member
        if member.role == "classmethod":
            return Partial(member, (owner,))
        if instance is None:
            return member
        return self.call(member, [instance]) if member.role == "property" else Partial(member, (instance,))

    def call(self, callee: Any, arguments: Sequence[Any] = (), keywords: dict[str, Any] | None = None) -> Any:
        keywords = keywords or {}
        match callee:
            case Native():
                result = operations.attempt(callee.call, *arguments, **keywords)
                self.spend(len(result) // 10 if isinstance(result, list | dict | tuple) else 0)
                return result
            case Partial():
                return self.call(callee.function, [*callee.arguments, *arguments], callee.keywords | keywords)
            case Function() if len(self.frames) < DEEPEST_CALL:
                return self._call_function(callee, arguments, keywords)
            case Class():
                return self._construct(callee, arguments, keywords)
            case Instance(of=Class()):
                return self.call(self.attribute(callee, "__call__"), arguments, keywords)
        self.lose_track_within([*arguments, *keywords.values()])
        return UNKNOWN

    def lose_track_within(self, values: Iterable[Any]) -> None:
        if any(map(_makes_steps, values)):
            self.lose_track("What makes steps is handed to code that cannot be followed.")

    def _call_function(self, function: Function, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        node = function.node
        if isinstance(node, ast.AsyncFunctionDef):
            return UNKNOWN
        scope = function.scope.inner(_parameters(function, arguments, keywords))
        line, doubt = self.line, self.doubt
        self.frames.append(scope)
        try:
            if isinstance(node, ast.Lambda):
                return self.evaluate(node.body, scope)
            exit = self.run(node.body, scope)
            if self.doubt > doubt:
                return UNKNOWN
            return scope.yielded or (exit.value if exit else None)
        except Raised:
            if self.trying:
                raise
            return UNKNOWN
        finally:
            self.frames.pop()
            self.line, self.doubt = line, doubt

    def _construct(self, of: Class, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if of.members is not None:
            return UNKNOWN
        instance = Instance({}, of, tuple(arguments))
        if isinstance(initialise := of.lookup("__init__"), Function):
            self.call(initialise, [instance, *arguments], keywords)
        else:  # a dataclass or the like
            instance.attributes.update(zip(of.fields, arguments, strict=False), **keywords)
            self.call(of.lookup("__post_init__"), [instance])
        return instance


def _makes_steps(value: Any) -> bool:
    """A step decorator, or a function that calls one."""
    if not isinstance(value, Function) or isinstance(value.node, ast.Lambda):
        return isinstance(value, Native) and value.registers
    inside = (node for statement in value.node.body for node in ast.walk(statement))
    called = (
        node.func.id for node in inside if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    )
    return any(getattr(value.scope.module.names.get(name), "registers", False) for name in called)


def _parameters(function: Function, arguments: Sequence[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    names: dict[str, Any] = dict.fromkeys(
        [*positional, *(parameter.arg for parameter in signature.kwonlyargs)], UNKNOWN
    )
    extra = {name: value for name, value in keywords.items() if name not in names}
    names.update(function.defaults)
    names.update(zip(positional, arguments, strict=False))
    names.update({name: value for name, value in keywords.items() if name in names})
    if signature.vararg:
        names[signature.vararg.arg] = tuple(arguments[len(positional) :])
    if signature.kwarg:
        names[signature.kwarg.arg] = extra
    return names
