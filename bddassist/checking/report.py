"""Checks a project. The command and the page both draw this report."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from bddassist.checking.duplicates import Encode, near_duplicates
from bddassist.checking.nearest import Nearest
from step_index.errors import Problem
from step_index.lines import Line
from step_index.model import STEP_TYPES, Definition, Status, StepType
from step_index.project import Project

_WORST_FIRST: tuple[Status, ...] = ("undefined", "ambiguous", "unknown", "defined")
_CALLED_STEP = re.compile(r"""(?:^|["'\s]|\\n)(?:given|when|then|and|but|\*) +(.+)""", re.IGNORECASE)
_BLANK_IN_CODE = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sd]")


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
            answer = (answers or {}).get((line.file, line.step.line, line.step.text)) or _as_read(line)
            by_place[line.file, line.step.line].append((answer, line))
    steps = tuple(
        _checked(project, nearest, *min(found, key=lambda pair: _WORST_FIRST.index(pair[0].status)))
        for _, found in sorted(by_place.items())
    )
    doubts = project.doubts if any(step.status == "unknown" for step in steps) else ()
    return Report(
        steps,
        _unused(project),
        near_duplicates(project, encode),
        project.problems,
        (*_no_definitions(project), *_idle_scenarios(project), *_unloaded_files(project), *doubts),
    )


def _as_read(line: Line) -> Answer:
    definition = line.binding.definition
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
    return near, ""


def _matches_in_any_case(definition: Definition, text: str) -> bool:
    pattern = definition.pattern
    return replace(pattern, flags=pattern.flags | re.IGNORECASE).bind(text) is not None


def _unused(project: Project) -> tuple[Definition, ...]:
    used = {d for line in project.lines for d in (line.binding.definition, *line.binding.rivals)}
    idle = [d for d in project.definitions if d not in used and not d.installed]
    if not idle or project.runner != "behave":
        return tuple(idle)
    called = {project.bind(type, text).definition for text in _called_in_code(project) for type in STEP_TYPES}
    return tuple(definition for definition in idle if definition not in called)


def _called_in_code(project: Project) -> set[str]:
    """Lines that step code may give to behave's execute_steps, with 1 for whatever it fills in."""
    hooks = [str(suite.base_folder / "environment.py") for suite in project.suites if suite.base_folder]
    sources = map(project.source, {*hooks, *(definition.file for definition in project.definitions)})
    texts = set()
    for source in sources:
        for text in _CALLED_STEP.findall(source) if "execute_steps" in source else ():
            ends = [found.start() for found in re.finditer(r"""["']|\\n|\s*$""", text)]
            texts |= {_BLANK_IN_CODE.sub("1", text[:end]).replace('\\"', '"') for end in ends}
    return texts


def _no_definitions(project: Project) -> Iterator[Problem]:
    if not project.definitions:
        cause = "No step definitions for behave, pytest-bdd or Cucumber-JVM were found."
        yield Problem(".", None, cause, "If there are some, name the runner and steps in bddassist.toml.")


def _idle_scenarios(project: Project) -> Iterator[Problem]:
    running = {line.file for line in project.lines if line.runs}
    idle = {(line.file, line.scenario) for line in project.lines if not line.runs}
    for feature in project.features:
        for _, scenario in feature.all_scenarios():
            if (feature.file, scenario.name) not in idle:
                continue
            if feature.file not in running:
                remedy = "Name it in a call of scenarios()."
                yield Problem(feature.file, None, "No test module runs this feature.", remedy)
                break
            namesakes = [other for _, other in feature.all_scenarios() if other.name == scenario.name]
            if scenario is not namesakes[-1]:
                cause = "pytest-bdd drops this scenario, since a later one has the same title."
                yield Problem(feature.file, scenario.line, cause, "Give it a title of its own.")
            elif len(namesakes) == 1:
                remedy = "Bind it with @scenario, or the whole feature with scenarios()."
                yield Problem(feature.file, scenario.line, "No test module runs this scenario.", remedy)


def _unloaded_files(project: Project) -> Iterator[Problem]:
    remedy = {
        "behave": "Import it from a file in the steps folder.",
        "pytest-bdd": "List it in pytest_plugins, or import * from it.",
        "cucumber-jvm": "Add its package to the runner's glue.",
    }[project.runner]
    for file in dict.fromkeys(definition.file for definition in project.unloaded):
        yield Problem(
            file,
            None,
            f"No feature can use the steps here, since {project.runner} does not load them.",
            remedy,
        )
