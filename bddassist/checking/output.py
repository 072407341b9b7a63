"""A report as text for people, and as data for programs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from bddassist.checking.report import CheckedStep, Report
from step_index.errors import Problem
from step_index.model import Definition
from step_index.project import Project

MOST_UNKNOWN_SHOWN = 20


def as_data(project: Project, report: Report) -> dict[str, Any]:
    return {
        "runner": project.runner,
        "counts": {
            "features": len(project.features),
            "definitions": len(project.definitions),
            **dict.fromkeys(("defined", "undefined", "ambiguous", "unknown"), 0),
            **Counter(step.status for step in report.steps),
        },
        "steps": [
            {
                **vars(step),
                "rivals": [_definition_data(rival) for rival in step.rivals],
                "nearest": step.nearest and _definition_data(step.nearest),
            }
            for step in report.steps
        ],
        "unused": [_definition_data(definition) for definition in report.unused],
        "duplicates": [[_definition_data(definition) for definition in group] for group in report.duplicates],
        "problems": [asdict(problem) for problem in report.problems],
        "notes": [asdict(note) for note in report.notes],
    }


def _definition_data(definition: Definition) -> dict[str, Any]:
    place = {"file": definition.file, "line": definition.line, "function": definition.function}
    return {"type": definition.type, "pattern": definition.pattern.source, **place}


def as_text(project: Project, report: Report) -> str:
    unknown = report.with_status("unknown")
    sections = [
        ("Problems", len(report.problems), _problems(report.problems)),
        ("Undefined steps", len(found := report.with_status("undefined")), _steps(found)),
        ("Ambiguous steps", len(found := report.with_status("ambiguous")), _steps(found)),
        ("Steps that reading cannot settle", len(unknown), _unknown(project, unknown)),
        ("Unused definitions", len(report.unused), map(_definition, report.unused)),
        ("Near-duplicate definitions", len(report.duplicates), _groups(report.duplicates)),
        ("Notes", len(report.notes), _problems(report.notes)),
    ]
    blocks = [
        "\n".join([f"{title} ({count})", *(_indented(line) for line in lines)])
        for title, count, lines in sections
        if count
    ]
    return "\n\n".join([*blocks, summary(project, report)])


def _indented(line: str) -> str:
    return f"  {line}".replace("\n", "\n      ").rstrip()


def summary(project: Project, report: Report) -> str:
    statuses = Counter(step.status for step in report.steps)
    found = [f"{statuses[name]:,} {name}" for name in ("undefined", "ambiguous", "unknown") if statuses[name]]
    found += [_counted(len(report.problems), "problem")] * bool(report.problems)
    verdict = f"{', '.join(found)}." if found else "Every line has its step." * bool(report.steps)
    steps, features = _counted(len(report.steps), "line"), _counted(len(project.features), "feature")
    definitions = _counted(len(project.definitions), "definition")
    return f"{project.runner}: {steps} in {features}, {definitions}. {verdict}".strip()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _definition(definition: Definition) -> str:
    keyword = (definition.type or definition.written_as or "step").title()
    return f"{definition.file}:{definition.line}  {keyword} {definition.pattern.sentence}"


def _steps(steps: Iterable[CheckedStep]) -> Iterator[str]:
    for step in steps:
        yield f"{step.feature}:{step.line}  {step.keyword} {step.text}"
        yield from (f"  matches: {_definition(rival)}" for rival in step.rivals)
        if step.nearest:
            yield f"  nearest: {_definition(step.nearest)}"
        if step.hint:
            yield f"  {step.hint}"


def _unknown(project: Project, steps: list[CheckedStep]) -> Iterator[str]:
    yield from _steps(steps[:MOST_UNKNOWN_SHOWN])
    if len(steps) > MOST_UNKNOWN_SHOWN:
        yield f"and {len(steps) - MOST_UNKNOWN_SHOWN:,} more, which --json lists."
    if project.runner != "cucumber-jvm":
        yield "--dry-run asks the runner, which imports the project's code."


def _groups(groups: Iterable[tuple[Definition, ...]]) -> Iterator[str]:
    for first, *others in groups:
        yield _definition(first)
        yield from (f"  like: {_definition(other)}" for other in others)


def _problems(problems: Iterable[Problem]) -> Iterator[str]:
    for problem in problems:
        yield f"{problem.file}{f':{problem.line}' if problem.line else ''}  {problem.cause} {problem.remedy}"
