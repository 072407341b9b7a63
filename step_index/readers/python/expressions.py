"""Evaluates expressions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from step_index.readers.python import operations
from step_index.readers.python.values import (
    HOLE,
    UNKNOWN,
    Class,
    Deferred,
    Function,
    Instance,
    Module,
    Raised,
    Scope,
    TooMuchWork,
    as_text,
    is_plain,
    items_of,
    truth,
)

LONGEST_GENERATOR = 2000


class Expressions(ABC):
    fuel = 0
    doubt = 0  # above zero while following code that may or may not run
    with_body: Callable[[Any], None] | None = None  # to be followed where its context manager yields

    @abstractmethod
    def call(
        self, callee: Any, arguments: Sequence[Any] = (), keywords: dict[str, Any] | None = None
    ) -> Any: ...

    @abstractmethod
    def attribute(self, value: Any, name: str) -> Any: ...

    @abstractmethod
    def builtin(self, name: str) -> Any: ...

    def spend(self, amount: int = 1) -> None:
        self.fuel -= amount
        if self.fuel < 0:
            raise TooMuchWork

    def evaluate(self, node: ast.expr, scope: Scope) -> Any:
        self.spend()
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._look_up(name, scope)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner, scope), name)
            case ast.Call(callee, arguments, keywords):
                function = self.evaluate(callee, scope)
                named = self._mapping([(k.arg, k.value) for k in keywords], scope)
                return self.call(
                    function, self._items(arguments, scope), {str(k): v for k, v in named.items()}
                )
            case ast.JoinedStr(parts):
                return operations.attempt("".join, [self.evaluate(part, scope) for part in parts])
            case ast.FormattedValue(inner, conversion, specification):
                value = as_text(self.evaluate(inner, scope))
                value = repr(value) if conversion == ord("r") and value != HOLE else value
                return operations.formatted(
                    value, self.evaluate(specification, scope) if specification else ""
                )
            case ast.BinOp(left, kind, right):
                return operations.binary(kind, self.evaluate(left, scope), self.evaluate(right, scope))
            case ast.List(items):
                return self._items(items, scope)
            case ast.Tuple(items):
                return tuple(self._items(items, scope))
            case ast.Set(items):
                return operations.attempt(set, self._items(items, scope))
            case ast.Dict(keys, values):
                return self._mapping(list(zip(keys, values, strict=True)), scope)
            case ast.Subscript(container, key):
                return operations.subscript(self.evaluate(container, scope), self.evaluate(key, scope))
            case ast.Slice(lower, upper, step):
                bounds = [bound and self.evaluate(bound, scope) for bound in (lower, upper, step)]
                return slice(*bounds) if is_plain(bounds) else UNKNOWN
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
                return [self.evaluate(item, inner) for inner in self._loop(loops, scope.inner({}))]
            case ast.DictComp(key, item, loops):
                pairs = [self._items([key, item], inner) for inner in self._loop(loops, scope.inner({}))]
                return operations.as_mapping(pairs)
            case ast.Lambda():
                return self.function(node, scope)
            case ast.NamedExpr(target, inner):
                self.assign(target, value := self.evaluate(inner, scope), scope)
                return value
            case ast.Yield(inner) if self.with_body:
                body, self.with_body = self.with_body, None
                body(self.evaluate(inner, scope) if inner else None)
            case ast.Yield(ast.expr() as inner):
                scope.yielded.append(self.evaluate(inner, scope))
                if len(scope.yielded) > LONGEST_GENERATOR:  # they are run to their end, which some lack
                    raise Raised
            case ast.YieldFrom(inner):
                scope.yielded += operations.spread(self.evaluate(inner, scope))
        return self._logic(node, scope)

    def _logic(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.IfExp(test, then, otherwise):
                verdict = truth(self.evaluate(test, scope))
                return UNKNOWN if verdict is None else self.evaluate(then if verdict else otherwise, scope)
            case ast.UnaryOp(ast.Not(), inner):
                verdict = truth(self.evaluate(inner, scope))
                return UNKNOWN if verdict is None else not verdict
            case ast.UnaryOp(ast.USub(), inner):
                return operations.binary(ast.Sub(), 0, self.evaluate(inner, scope))
            case ast.BoolOp(kind, operands):
                for operand in operands:
                    value = self.evaluate(operand, scope)
                    if truth(value) is None:
                        return UNKNOWN
                    if truth(value) is isinstance(kind, ast.Or):
                        break
                return value
            case ast.Compare(first, kinds, others):
                values = self._items([first, *others], scope)
                verdicts = list(map(operations.compare, kinds, values, values[1:]))
                return UNKNOWN if UNKNOWN in verdicts else all(verdicts)
        return UNKNOWN

    def _look_up(self, name: str, scope: Scope) -> Any:
        around: Scope | None = scope
        while around:
            if name in around.names and (around is scope or not around.owner):
                return self.settled(around.names[name])
            around = around.parent
        return self.builtin(name)

    def settled(self, value: Any) -> Any:
        return self.attribute(value.module, value.name) if isinstance(value, Deferred) else value

    def _items(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Any]:
        items = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += operations.spread(self.evaluate(node.value, scope))
                self.spend(len(items))
            else:
                items.append(self.evaluate(node, scope))
        return items

    def _mapping(
        self, pairs: Sequence[tuple[ast.expr | str | None, ast.expr]], scope: Scope
    ) -> dict[Any, Any]:
        mapping: dict[Any, Any] = {}
        for key, node in pairs:
            if key is None:
                mapping.update(operations.as_mapping(self.evaluate(node, scope)))
            else:
                name = key if isinstance(key, str) else self.evaluate(key, scope)
                operations.attempt(mapping.__setitem__, name, self.evaluate(node, scope))
        return mapping

    def _loop(self, loops: Sequence[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not loops:
            yield scope
            return
        for item in operations.spread(self.evaluate(loops[0].iter, scope)):
            self.assign(loops[0].target, item, scope)
            verdicts = [truth(self.evaluate(test, scope)) for test in loops[0].ifs]
            if False not in verdicts:
                if None in verdicts:
                    self.assign(loops[0].target, UNKNOWN, scope)
                yield from self._loop(loops[1:], scope)

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, scope: Scope) -> Function:
        signature = node.args
        positional = reversed([*signature.posonlyargs, *signature.args])
        pairs = [
            *zip(positional, reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        return Function(
            node, scope, {name.arg: self.evaluate(value, scope) for name, value in pairs if value}
        )

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                scope.outer_names.get(name, scope).names[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                for inner, item in zip(targets, _unpacked(targets, value), strict=True):
                    self.assign(inner.value if isinstance(inner, ast.Starred) else inner, item, scope)
            case ast.Attribute(owner, name):
                set_attribute(self.evaluate(owner, scope), name, value)
            case ast.Subscript(container, key):
                items = self.evaluate(container, scope)
                if isinstance(items, list | dict):
                    operations.attempt(items.__setitem__, self.evaluate(key, scope), value)


def set_attribute(owner: Any, name: str, value: Any) -> None:
    if isinstance(owner, Function | Class | Instance):
        owner.attributes[name] = value
    elif isinstance(owner, Module):
        owner.names[name] = value


def _unpacked(targets: Sequence[ast.expr], value: Any) -> list[Any]:
    items = items_of(value)
    if isinstance(value, Instance) and value.arguments:  # a named tuple
        items = list(value.arguments)
    star = next((at for at, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if items is not None and star is not None:
        end = len(items) - (len(targets) - star - 1)
        items = [*items[:star], items[star:end], *items[end:]]
    return items if items is not None and len(items) == len(targets) else [UNKNOWN] * len(targets)
