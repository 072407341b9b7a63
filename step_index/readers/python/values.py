"""The values of the evaluator. Plain data (str, int, list, dict, Path...) stands for itself."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

LARGEST_VALUE = 100_000
# Stands for an unknown stretch within a string, so that the known rest survives formatting and joining.
HOLE = "\uf8ff"


class Unknown:
    def __repr__(self) -> str:
        return HOLE


UNKNOWN = Unknown()


@dataclass(eq=False)
class Module:
    name: str
    file: Path | None
    folders: list[Path] = field(default_factory=list)  # a package's __path__
    names: dict[str, Any] = field(default_factory=dict)
    started: bool = False


@dataclass(eq=False)
class Scope:
    module: Module
    names: dict[str, Any]
    parent: "Scope | None" = None
    owner: "Class | None" = None  # the class whose body this is
    outer_names: dict[str, "Scope"] = field(default_factory=dict)  # declared global or nonlocal
    yielded: list[Any] = field(default_factory=list)

    def inner(self, names: dict[str, Any], owner: "Class | None" = None) -> "Scope":
        return Scope(self.module, names, self, owner)


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Any]
    attributes: dict[str, Any] = field(default_factory=dict)
    role: str = ""  # staticmethod, classmethod or property
    wrapped: Any = None

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "<lambda>")


@dataclass(eq=False)
class Class:
    name: str
    bases: list[Any]
    attributes: dict[str, Any]
    fields: list[str] = field(default_factory=list)
    members: list["Instance"] | None = None  # of an enumeration

    @cached_property
    def ancestry(self) -> list["Class"]:
        """Itself first, and a shared base after all that derive from it."""
        met = [self, *(each for base in self.bases if isinstance(base, Class) for each in base.ancestry)]
        return list(dict.fromkeys(reversed(met)))[::-1]

    def lookup(self, name: str, after: "Class | None" = None) -> Any:
        line = self.ancestry
        line = line[line.index(after) + 1 :] if after in line else line
        return next((each.attributes[name] for each in line if name in each.attributes), UNKNOWN)


@dataclass(eq=False)
class Instance:
    attributes: dict[str, Any]
    of: Class | None = None
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True, eq=False)
class Parent:
    """What super() gives."""

    of: Class
    heir: Any  # the instance or class at work


@dataclass(frozen=True, eq=False)
class Partial:
    """A bound method, or functools.partial."""

    function: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Native:
    """Our own stand-in for a library function."""

    call: Callable[..., Any]
    registers: bool = False  # a step decorator: to lose sight of it is to lose steps


@dataclass(frozen=True)
class External:
    """Something in a library that is not followed, by its dotted name."""

    name: str
    missing: bool = False  # not installed here


@dataclass(frozen=True, eq=False)
class Deferred:
    """A name from a module that has no steps, which is read only if the name is used."""

    module: Module
    name: str


class Raised(Exception):
    pass


class TooMuchWork(Exception):
    pass


def is_plain(value: Any, *, holes: bool = False) -> bool:
    """Whether Python's own operations may be given this value. With `holes`, unknown parts are allowed."""
    waiting, size = [value], 0
    while waiting and size <= LARGEST_VALUE:
        item = waiting.pop()
        size += 1
        if isinstance(item, str | PurePath):
            size += len(str(item))
            if not holes and HOLE in str(item):
                return False
        elif isinstance(item, dict):
            waiting += [*item, *item.values()]
        elif isinstance(item, list | tuple | set | frozenset):
            waiting += item
        elif not (isinstance(item, int | float | bytes | slice | None) or (holes and item is UNKNOWN)):
            return False
    return size <= LARGEST_VALUE


def truth(value: Any) -> bool | None:
    if isinstance(value, Unknown | External):
        return None
    if isinstance(value, str) and value and not value.strip(HOLE):
        return None
    return bool(value)


def items_of(value: Any) -> list[Any] | None:
    """What a loop over the value gives, if that is known."""
    if isinstance(value, Class):
        return value.members
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, list | tuple | dict) or (isinstance(value, str) and HOLE not in value):
        return list(value)
    return None


def as_text(value: Any) -> Any:
    """The value as it may enter a string."""
    if isinstance(value, Instance) and value.of and External("enum.StrEnum") in value.of.bases:
        value = value.attributes.get("value", UNKNOWN)
    return value if value is not UNKNOWN and is_plain(value, holes=True) else HOLE


def underlying_function(value: Any) -> Function | None:
    for _ in range(20):
        if isinstance(value, Partial):
            value = value.function
        elif isinstance(value, Function) and value.wrapped:
            value = value.wrapped
        elif isinstance(value, Instance) and value.of:
            wrapped = (argument for argument in value.arguments if isinstance(argument, Function))
            value = next(wrapped, value.of.lookup("__call__"))
    return value if isinstance(value, Function) else None
