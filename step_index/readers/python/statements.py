"""Follows statements. Where the way is unknown it follows every way, in doubt."""

import ast
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from step_index.readers.python import operations
from step_index.readers.python.expressions import Expressions
from step_index.readers.python.values import (
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Raised,
    Scope,
    is_plain,
    items_of,
    truth,
)


@dataclass(frozen=True)
class Exit:
    """How a block ended early."""

    statement: ast.Return | ast.Break | ast.Continue
    value: Any = None


class Statements(Expressions):
    line = 0
    trying = 0
    decorating: tuple[Function, int] | None = None  # the function and the line of the decorator at work

    def __init__(self) -> None:
        self.frames: list[Scope] = []

    @abstractmethod
    def run_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None: ...

    @abstractmethod
    def lose_track_within(self, values: Iterable[Any]) -> None:
        """These are in the hands of code that is not followed."""

    @contextmanager
    def frame(self, scope: Scope) -> Iterator[Scope]:
        self.frames.append(scope)
        try:
            yield scope
        finally:
            self.frames.pop()

    def run(self, block: Sequence[ast.stmt], scope: Scope) -> Exit | None:
        for node in block:
            self.spend()
            self.line = node.lineno
            if exit := self._run(node, scope):
                return exit
        return None

    def _run(self, node: ast.stmt, scope: Scope) -> Exit | None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                scope.names[node.name] = self._decorated(
                    self.function(node, scope), node.decorator_list, scope
                )
            case ast.ClassDef():
                scope.names[node.name] = self._decorated(self._class(node, scope), node.decorator_list, scope)
            case ast.Import() | ast.ImportFrom():
                self.run_import(node, scope)
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Assign(targets, value):
                result = self.evaluate(value, scope)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.evaluate(value, scope), scope)
            case ast.AugAssign(target, kind, value):
                old = self.evaluate(target, scope)
                new = operations.binary(kind, old, self.evaluate(value, scope))
                if isinstance(old, list) and isinstance(new, list):
                    old[:], new = new, old
                self.assign(target, new, scope)
            case ast.If(test, then, otherwise):
                verdict = truth(self.evaluate(test, scope))
                if verdict is not None:
                    return self.run(then if verdict else otherwise, scope)
                self._one_of([then, otherwise], scope)
            case ast.Match(_, cases):
                self._one_of([*(case.body for case in cases), []], scope)
            case ast.For() | ast.While():
                return self._repeat(node, scope)
            case ast.Try() | ast.TryStar():
                return self._try(node.body, node, scope)
            case ast.With(items, body):
                return self._with(items, body, scope)
            case ast.Global(names) | ast.Nonlocal(names):
                scope.outer_names.update({name: _owner(name, node, scope) for name in names})
            case ast.Return(value):
                return Exit(node, value and self.evaluate(value, scope))
            case ast.Break() | ast.Continue():
                return Exit(node)
            case ast.Raise():
                raise Raised
        return None

    def _one_of(self, blocks: Sequence[Sequence[ast.stmt]], scope: Scope) -> None:
        """Names that the blocks leave different become unknown."""
        before, outcomes, may_exit = dict(scope.names), [], False
        self.spend(len(before) // 10)
        doubt = self.doubt = self.doubt + 1
        for block in blocks:
            try:
                if self.run(block, scope):
                    may_exit = True
                else:
                    outcomes.append(dict(scope.names))
            except Raised:
                pass
            may_exit |= self.doubt > doubt
            self.doubt = doubt
            scope.names.clear()
            scope.names.update(before)
        for name in {name: None for outcome in outcomes for name in outcome}:
            first, *others = (outcome[name] for outcome in outcomes if name in outcome)
            same = all(other is first or (is_plain([first, other]) and first == other) for other in others)
            scope.names[name] = first if same else UNKNOWN
        # After a possible exit, the rest of the function or loop stays in doubt.
        self.doubt -= not may_exit

    def _repeat(self, node: ast.For | ast.While, scope: Scope) -> Exit | None:
        doubt = self.doubt
        items = items_of(self.evaluate(node.iter, scope)) if isinstance(node, ast.For) else None
        while True:
            if isinstance(node, ast.While):
                goes_on = truth(self.evaluate(node.test, scope)) if self.doubt == doubt else None
            elif goes_on := None if items is None else bool(items):
                self.assign(node.target, items.pop(0) if items else UNKNOWN, scope)
            if not goes_on:
                break
            exit = self.run(node.body, scope)
            if exit and not isinstance(exit.statement, ast.Continue):
                return exit if isinstance(exit.statement, ast.Return) else None
        if goes_on is None:
            if isinstance(node, ast.For):
                self.assign(node.target, UNKNOWN, scope)
            self._one_of([node.body, []], scope)
        if not any(isinstance(inner, ast.Return) for inner in ast.walk(node)):
            self.doubt = doubt
        return self.run(node.orelse, scope)

    def _try(self, body: Sequence[ast.stmt], node: ast.Try | ast.TryStar | None, scope: Scope) -> Exit | None:
        trying = self.trying
        self.trying += node is None or bool(node.handlers)
        try:
            exit, rest = self.run(body, scope), node.orelse if node else []
        except Raised:
            exit, rest = None, node.handlers[0].body if node and node.handlers else []
        finally:
            self.trying = trying
        exit = exit or self.run(rest, scope)
        return self.run(node.finalbody if node else [], scope) or exit

    def _with(self, items: Sequence[ast.withitem], body: Sequence[ast.stmt], scope: Scope) -> Exit | None:
        if not items:
            return self.run(body, scope)
        exits: list[Exit | None] = []

        def enter(value: Any) -> None:
            if items[0].optional_vars:
                self.assign(items[0].optional_vars, value, scope)
            with self.frame(scope):
                suppresses = "suppress(" in ast.unparse(items[0].context_expr)
                exits.append(
                    self._try(body, None, scope) if suppresses else self._with(items[1:], body, scope)
                )

        self.with_body = enter
        try:
            manager = self.evaluate(items[0].context_expr, scope)
        finally:
            self.with_body = None
        if not exits:
            enter(self.call(self.attribute(manager, "__enter__")))
            self.call(self.attribute(manager, "__exit__"), [None, None, None])
        return exits[0]

    def _decorated(self, value: Function | Class, decorators: Sequence[ast.expr], scope: Scope) -> Any:
        outer, result = self.decorating, value
        evaluated = [(node.lineno, self.evaluate(node, scope)) for node in decorators]
        try:
            for self.line, decorator in reversed(evaluated):
                if isinstance(value, Function):
                    self.decorating = outer or (value, self.line)
                returned = self.call(decorator, [result])
                # A decorator that cannot be followed is taken to keep what it decorates.
                result = result if returned is UNKNOWN or returned is None else returned
                if isinstance(result, Function) and result is not value and not outer:
                    result.wrapped = result.wrapped or value
        finally:
            self.decorating = outer
        return result

    def _class(self, node: ast.ClassDef, scope: Scope) -> Class:
        made = Class(node.name, [self.evaluate(base, scope) for base in node.bases], {})
        with self.frame(scope.inner(made.attributes, made)) as inside:
            self.run(node.body, inside)
        made.fields = [name for base in made.bases if isinstance(base, Class) for name in base.fields]
        made.fields += [ast.unparse(item.target) for item in node.body if isinstance(item, ast.AnnAssign)]
        if any(_is_enumeration(base) for base in made.bases):
            made.members = []
            for name, value in made.attributes.items():
                if not name.startswith("_") and not isinstance(value, Function):
                    made.attributes[name] = Instance({"name": name, "value": value}, made)
                    made.members.append(made.attributes[name])
        keywords = {word.arg or "": self.evaluate(word.value, scope) for word in node.keywords}
        if isinstance(metaclass := keywords.pop("metaclass", None), Class):
            self.lose_track_within(metaclass.attributes.values())
        self.call(made.lookup("__init_subclass__", after=made), [made], keywords)
        return made


def _is_enumeration(base: Any) -> bool:
    if isinstance(base, External):
        return base.name.startswith("enum.")
    return isinstance(base, Class) and base.members is not None


def _owner(name: str, node: ast.stmt, scope: Scope) -> Scope:
    owner = scope.parent or scope
    while owner.parent and (isinstance(node, ast.Global) or name not in owner.names):
        owner = owner.parent
    return owner
