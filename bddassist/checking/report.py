"""Checks a project. The command and the page both draw this report."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bddassist.checking.duplicates import Encode, near_duplicates
from bddassist.checking.nearest import Nearest
from bddassist.checking.notes import notes
from bddassist.checking.unused import unused_definitions
from step_index.errors import Problem
from step_index.lines import Line
from step_index.model import STEP_TYPES, Definition, Status, StepType
from step_index.project import Project

_WORST_FIRST: tuple[Status, ...] = ("undefined", "ambiguous", "unknown", "defined")
_PLAIN_QUOTES = str.maketrans("“”„‘’", '"""\'\'')


@dataclass(frozen=True)
class Answer:
    """The runner's own word on a line."""

    status: Status
    file: str | None = None
    function: str | None = None


Answers = Mapping[tuple[str, int, str], Answer]  # by feature, line and text


@dataclass(frozen=True)
class CheckedStep:
    """One line of a feature. A line of an outline shows its worst row."""

    feature: str
    line: int
    keyword: str
    type: StepType
    text: str
    status: Status
    file: str | None = None
    function: str | None = None
    rivals: tuple[Definition, ...] = ()
    nearest: Definition | None = None
    hint: str = ""  # why the nearest step does not take the line, where that is plain


@dataclass(frozen=True)
class Report:
    steps: tuple[CheckedStep, ...]
    unused: tuple[Definition, ...]
    duplicates: tuple[tuple[Definition, ...], ...]
    problems: tuple[Problem, ...]  # files that could not be read, or that stop the runner
    notes: tuple[Problem, ...]  # scenarios that nothing runs, steps that nothing loads, reasons for `unknown`

    def with_status(self, status: Status) -> list[CheckedStep]:
        return [step for step in self.steps if step.status == status]

    def passes(self, *, strict: bool = False) -> bool:
        if self.problems or self.with_status("undefined") or self.with_status("ambiguous"):
            return False
        return not (strict and (self.unused or self.duplicates or self.notes or self.with_status("unknown")))


def check(project: Project, *, encode: Encode | None = None, answers: Answers | None = None) -> Report:
    """`encode` compares definitions by meaning as well as by words. `answers` come from a dry run."""
    nearest = Nearest(project)
    by_place: dict[tuple[str, int], list[tuple[Answer, Line]]] = defaultdict(list)
    for line in project.lines:
        if line.runs:
            by_place[line.file, line.step.line].append((_answer(line, answers or {}), line))
    steps = tuple(
        _checked(project, nearest, *min(found, key=lambda pair: _WORST_FIRST.index(pair[0].status)))
        for _, found in sorted(by_place.items())
    )
    doubts = project.doubts if any(step.status == "unknown" for step in steps) else ()
    return Report(
        steps,
        unused_definitions(project),
        near_duplicates(project, encode),
        project.problems,
        (*notes(project), *doubts),
    )


def _answer(line: Line, answers: Answers) -> Answer:
    definition = line.binding.definition
    asked = answers.get((line.file, line.step.line, line.step.text))
    if asked and not (definition and definition.in_hook):  # a dry run runs no hook
        return asked
    if definition is None:
        return Answer(line.binding.status)
    return Answer(line.binding.status, definition.file, definition.function)


def _checked(project: Project, nearest: Nearest, answer: Answer, line: Line) -> CheckedStep:
    step = line.step
    near, hint = _explained(project, nearest, line) if answer.status == "undefined" else (None, "")
    place = (line.file, step.line, step.keyword, step.type, step.text)
    return CheckedStep(*place, answer.status, answer.file, answer.function, line.binding.rivals, near, hint)


def _explained(project: Project, nearest: Nearest, line: Line) -> tuple[Definition | None, str]:
    step = line.step
    for type in STEP_TYPES:
        if type != step.type and (other := project.bind(type, step.text, line.file).definition):
            return other, f"It is defined for {type.title()}, not for {step.type.title()}."
    near = nearest.to(step.type, step.text)
    if near and near.serves(step.type) and near.pattern.bind(step.text) is not None and near.certain:
        return near, f"It is defined in {near.file}, which is not loaded for this feature."
    if near and near.serves(step.type):
        if near.pattern.bind(step.text.removesuffix(":")) is not None:
            return near, "Only the colon at the end differs."
        if _matches_in_any_case(near, step.text):
            return near, "Only capital letters differ."
        if near.pattern.bind(" ".join(step.text.translate(_PLAIN_QUOTES).split())) is not None:
            return near, "Only blanks or quotation marks differ: type them again, plain and single."
    return near, ""


def _matches_in_any_case(definition: Definition, text: str) -> bool:
    pattern = definition.pattern
    return replace(pattern, flags=pattern.flags | re.IGNORECASE).bind(text) is not None
