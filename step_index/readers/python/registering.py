"""Turns a call of a step decorator into a definition, or into a gap where reading cannot tell enough."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from step_index.model import Definition, StepType
from step_index.patterns import Pattern, PatternError, Syntax, compile_pattern
from step_index.patterns.pattern import Declared
from step_index.patterns.syntaxes import ANYTHING, Anchors
from step_index.readers.python.evaluator import Evaluator
from step_index.readers.python.functions import Facts, facts_of
from step_index.readers.python.sources import Sources
from step_index.readers.python.values import HOLE, Function, Module, Partial, underlying_function
from step_index.suite import Gap, definition_id

DECORATORS: dict[str, StepType | None] = {"given": "given", "when": "when", "then": "then", "step": None}
_TYPE_NAME = re.compile(r"\{[^{}:]*:([A-Za-z_]\w+)[?*+]?\}")


@dataclass(frozen=True)
class Wanted:
    """A pattern as the code states it."""

    source: str
    syntax: Syntax
    types: Mapping[str, str] = field(default_factory=dict)
    flags: int = 0
    anchors: Anchors = "whole"
    certain: bool = True


class Registrar(Evaluator):
    has_context = False

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self.files = sources.files
        self._name = cache(self.files.name)
        self._lines_of_twins: dict[str, list[int]] = {}

    def define(self, type: StepType | None, wanted: Wanted, target: Any) -> Definition | Gap | None:
        """None, with a problem reported, if the pattern is not valid."""
        function = self.decorating[0] if self.decorating else underlying_function(target)
        path, line = self._place(function)
        facts = self._facts(function, target)
        try:
            pattern, certain = self._compiled(wanted, facts, path, line)
        except PatternError as error:
            if HOLE in wanted.source:
                return Gap(self.note("This step's pattern is made at run time."), type)
            self.files.report(path, line, error.cause, error.remedy)
            return None
        if HOLE in wanted.source:
            expression = pattern.expression.replace(HOLE, ".*")
            loose = replace(pattern, expression=expression, syntax="regex", tame=False)
            return Gap(self.note("This step's pattern is made at run time."), type, loose)
        file, name = self._name(path), function.name if function else ""
        twins = self._lines_of_twins.setdefault(f"{file}\0{name}\0{type}\0{wanted.source}", [])
        if line not in twins:
            twins.append(line)
        return Definition(
            id=definition_id(file, name, type, wanted.source, twins.index(line)),
            type=type,
            pattern=pattern,
            function=name,
            file=file,
            line=line,
            doc=facts.doc,
            heading=facts.heading,
            takes_table=facts.takes_table,
            table_columns=facts.table_columns,
            takes_doc_string=facts.takes_doc_string,
            first_line=facts.first_line or line,
            last_line=(function.node.end_lineno if function else None) or line,
            parameters=facts.parameters,
            written_as=type,
            installed=self.sources.is_installed(path),
            certain=certain and not self.doubt,
        )

    def _place(self, function: Function | None) -> tuple[Path, int]:
        here = self.frames[-1].module.file or self.files.root
        if function is None:
            return here, self.line
        path = function.scope.module.file or here
        if self.decorating:
            return path, self.decorating[1]
        return path, self.line if path == here else function.node.lineno

    def _facts(self, function: Function | None, target: Any) -> Facts:
        path = function.scope.module.file if function else None
        if function is None or path is None:
            return Facts()
        lines, known = self.files.parsed(path, ("facts", self.has_context), _lines_and_room) or ([], {})
        bound = len(target.arguments) if isinstance(target, Partial) else 0
        key = (function.node.lineno, function.node.col_offset, bound)
        if key not in known:
            known[key] = facts_of(function.node, lines, has_context=self.has_context, bound=bound)
        return known[key]

    def _compiled(self, wanted: Wanted, facts: Facts, path: Path, line: int) -> tuple[Pattern, bool]:
        types = {name: pattern for name, pattern in wanted.types.items() if name in wanted.source}
        certain = wanted.certain and not any(HOLE in pattern for pattern in types.values())
        types = {name: ANYTHING if HOLE in pattern else pattern for name, pattern in types.items()}
        # pytest-bdd passes values by name only; the other parameters are fixtures.
        passed = [
            (name, kind)
            for name, kind in zip(facts.parameters, facts.declared, strict=True)
            if self.has_context or name in wanted.source
        ]
        names, declared = tuple(name for name, _ in passed), tuple(kind for _, kind in passed)
        compiled = partial(
            _compile, wanted.source, wanted.syntax, names, declared, wanted.flags, wanted.anchors
        )
        try:
            return compiled(tuple(types.items())), certain
        except PatternError as error:
            used = re.findall(r"\{(\w+)\}" if wanted.syntax == "cucumber" else _TYPE_NAME, wanted.source)
            missing = [name for name in used if name not in types]
            if not missing or wanted.syntax == "regex":
                raise
            pattern = compiled(tuple((types | dict.fromkeys(missing, ANYTHING)).items()))
            if not (self.gaps or HOLE in wanted.types or self.imports_missing):
                self.files.report(path, line, error.cause, "Register the type before this step is defined.")
            return pattern, False

    def load_file(self, path: Path) -> Module:
        """Imports a file under the name that its packages give it."""
        top = path.parent
        while self.files.has(top / "__init__.py") and top != top.parent:
            top = top.parent
        if str(top) not in self.sources.search_path:
            self.sources.search_path.insert(0, str(top))
        parts = path.relative_to(top).with_suffix("").parts
        name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
        module = self.import_module(name) if len(parts) > 1 or name in self.modules else None
        if not isinstance(module, Module) or module.file != path:
            module = Module(name, path)
            self.modules.setdefault(name, module)
        return self.execute(module)


def _lines_and_room(data: bytes) -> tuple[list[str], dict[tuple[int, int, int], Facts]]:
    return data.decode("utf-8-sig", "replace").split("\n"), {}


@lru_cache(maxsize=50_000)  # keeps the compiled expressions when a project is read again
def _compile(
    source: str,
    syntax: Syntax,
    names: tuple[str, ...],
    declared: tuple[Declared, ...],
    flags: int,
    anchors: Anchors,
    types: tuple[tuple[str, str], ...],
) -> Pattern:
    return compile_pattern(
        source, syntax, names, types=dict(types), declared=declared, flags=flags, anchors=anchors
    )
