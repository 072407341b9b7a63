"""Writes a step's definition as its runner wants it, and as the file's other steps are written."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from bddassist.glue.code import editing
from bddassist.glue.code.codebase import CONTEXT_NAMES, Source
from bddassist.glue.code.symbols import Argument, Symbol
from bddassist.glue.code.syntax import language_of
from bddassist.glue.names import camel_case, java_string, python_escaped, python_string, unused, variable_name
from bddassist.glue.patterns import write_pattern
from bddassist.glue.wording import NewStep
from step_index.model import Definition, Runner
from step_index.patterns import Syntax

NOT_WRITTEN = "This step has not been written yet."
_JAVA_TYPES = {"integer": "int", "number": "double", "word": "String", "text": "String"}
_MATCHERS: dict[str, Syntax] = {"parse": "parse", "cfparse": "cfparse", "re": "regex", "re0": "regex"}


class Writer(ABC):
    def __init__(self, file: str, source: str, peers: Sequence[Definition]) -> None:
        """`peers` are the steps to take the style from."""
        self.file = file
        self.source = source
        self.peers = peers

    @cached_property
    def indent(self) -> str:
        return editing.indent_unit(self.source, language_of(self.file))

    @cached_property
    def module(self) -> Symbol:
        return Source(self.file, self.source).module

    @abstractmethod
    def arguments(self, step: NewStep) -> list[Argument]: ...

    @abstractmethod
    def syntaxes(self, step: NewStep) -> list[Syntax]:
        """The usual one first. A regular expression can say what the others cannot."""

    @abstractmethod
    def with_stub(self, step: NewStep, syntax: Syntax) -> str:
        """The file's text with the stub at its end."""

    def _usual_syntax(self, among: Sequence[Syntax]) -> Syntax:
        used = Counter(peer.pattern.syntax for peer in self.peers)
        return max(among, key=lambda syntax: used[syntax])

    def _taken(self) -> set[str]:
        return set(re.findall(r"\w+", self.source))


class PythonWriter(Writer):
    def _function(self, step: NewStep, decorators: Sequence[str]) -> str:
        name, times = (
            Counter(peer.function for peer in self.peers).most_common(1)[0] if self.peers else ("", 0)
        )
        if times < 2 or name not in ("step_impl", "impl", "step", "_"):
            prefixed = sum(
                peer.function.startswith(("step_", "given_", "when_", "then_")) for peer in self.peers
            )
            prefix = "step" if name.startswith("step_") else step.type
            name = variable_name(f"{prefix * (prefixed * 2 > len(self.peers))} {step.own_words}", (), "step")
            name = unused(re.sub("^test", "step_test", name), self._taken())  # pytest would collect a test
        body = [f"raise NotImplementedError({self._string(NOT_WRITTEN)})"]
        if step.comment:
            body.insert(0, f'"""{python_escaped(step.comment)}"""')
        header = [*decorators, f"def {name}({', '.join(each.name for each in self.arguments(step))}):"]
        return "\n".join([*header, *(self.indent + line for line in body)])

    def _string(self, text: str, raw: bool = False) -> str:
        quotes = Counter(re.findall(r"""^@\w+\([\w.(]*(["'])[^"'\n]*\1\)""", self.source, re.MULTILINE))
        return python_string(text, "'" if quotes["'"] > quotes['"'] else '"', raw)

    def _added(self, code: str, package: str, names: Sequence[str]) -> str:
        starred = any(each.path[:1] == (package,) for each in self.module.star_imports)
        lacking = [name for name in names if name not in self.module.imports and not starred]
        source = editing.with_imports(self.source, [f"from {package} import {n}" for n in lacking], "python")
        return editing.with_function(source, code, "python")


class BehaveWriter(PythonWriter):
    def arguments(self, step: NewStep) -> list[Argument]:
        context = next((name for name in CONTEXT_NAMES if f"({name}" in self.source), "context")
        return [Argument(context), *(Argument(parameter.name) for parameter in step.parameters)]

    def syntaxes(self, step: NewStep) -> list[Syntax]:
        return list(dict.fromkeys([_MATCHERS.get(self._matcher(), "parse"), "regex"]))

    def with_stub(self, step: NewStep, syntax: Syntax) -> str:
        capitals = any(name in self.module.imports for name in ("Given", "When", "Then"))
        names = [type.capitalize() if capitals else type for type in step.types]
        pattern = self._string(write_pattern(step, syntax), raw=syntax == "regex")
        code = self._function(step, [f"@{name}({pattern})" for name in names])
        matcher, wanted = self._matcher(), syntax.replace("regex", "re")
        if matcher != wanted:
            switch, back = (f"use_step_matcher({self._string(name)})" for name in (wanted, matcher))
            code, names = f"{switch}\n\n\n{code}\n\n\n{back}", [*names, "use_step_matcher"]
        return self._added(code, "behave", names)

    def _matcher(self) -> str:
        """The one in force at the end of the file."""
        chosen: list[str] = re.findall(
            r"""^(?:\w+\.)?(?:use_)?step_matcher\(u?["'](\w+)""", self.source, re.M
        )
        if chosen:
            return chosen[-1]
        usual = self._usual_syntax(["parse", "cfparse", "regex"])
        return "re" if usual == "regex" else usual


class PytestBddWriter(PythonWriter):
    def arguments(self, step: NewStep) -> list[Argument]:
        attached = ["datatable"] * (step.table_columns is not None) + ["docstring"] * step.takes_doc_string
        return [Argument(name) for name in (*(parameter.name for parameter in step.parameters), *attached)]

    def syntaxes(self, step: NewStep) -> list[Syntax]:
        usual = self._usual_syntax(["parse", "cfparse", "regex"])
        return list(dict.fromkeys([usual, "regex"])) if step.parameters else ["literal"]

    def with_stub(self, step: NewStep, syntax: Syntax) -> str:
        pattern = self._string(write_pattern(step, syntax), raw=syntax == "regex")
        names: list[str] = [*step.types]
        if syntax != "literal":
            parser = syntax.replace("regex", "re")
            imported = self.module.imports.get(parser)
            if not imported or imported.path[0] != "pytest_bdd":
                parser, names = f"parsers.{parser}", [*names, "parsers"]
            pattern = f"{parser}({pattern})"
        code = self._function(step, [f"@{type}({pattern})" for type in step.types])
        return self._added(code, "pytest_bdd", names)


class JavaWriter(Writer):
    def arguments(self, step: NewStep) -> list[Argument]:
        return [
            *(Argument(camel_case(each.name), (_JAVA_TYPES[each.kind],)) for each in step.parameters),
            *[Argument("table", ("DataTable",))] * (step.table_columns is not None),
            *[Argument("docString", ("String",))] * step.takes_doc_string,
        ]

    def syntaxes(self, step: NewStep) -> list[Syntax]:
        usual = self._usual_syntax(["cucumber", "regex"])
        return list(dict.fromkeys([usual, "regex"]))

    def with_stub(self, step: NewStep, syntax: Syntax) -> str:
        pattern = write_pattern(step, syntax, named_groups=False)
        arguments = [f"{each.type[0]} {each.name}" for each in self.arguments(step)]
        annotation, api = step.type.capitalize(), self._api()
        needed = {annotation: f"{api}{'.java' * (api == 'cucumber.api')}.en", "PendingException": api}
        if step.table_columns is not None:
            old = api == "cucumber.api" and "io.cucumber" not in self.source
            needed["DataTable"] = api if old else "io.cucumber.datatable"
        name = variable_name(step.own_words, (), "step")
        if sum("_" in peer.function for peer in self.peers) * 2 <= len(self.peers):
            name = camel_case(name)
        # In a comment, Java still reads \u escapes, and "*/" would end it.
        comment = step.comment.replace("\\", "&#92;").replace("*/", "*&#47;").replace("@", "&#64;")
        lines = [
            *[f"/** {comment} */"] * bool(comment),
            f"@{annotation}({java_string(f'^{pattern}$' if syntax == 'regex' else pattern)})",
            f"public void {unused(name, self._taken())}({', '.join(arguments)}) {{",
            f"{self.indent}throw new PendingException();",
            "}",
        ]
        starred = {".".join(each.path) for each in self.module.star_imports}
        lacking = [
            f"import {package}.{name};"
            for name, package in needed.items()
            if name not in self.module.imports and package not in starred
        ]
        return editing.with_function(
            editing.with_imports(self.source, lacking, "java"), "\n".join(lines), "java"
        )

    def _api(self) -> str:
        return "cucumber.api" if "import cucumber.api.java" in self.source else "io.cucumber.java"


WRITERS: dict[Runner, type[Writer]] = {
    "behave": BehaveWriter,
    "pytest-bdd": PytestBddWriter,
    "cucumber-jvm": JavaWriter,
}
