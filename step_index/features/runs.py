"""Scenarios as they are run: backgrounds first, and an outline once for each row of examples."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from step_index.features.document import Feature, Row, Rule, Scenario, Step, Table

_PLACEHOLDER = re.compile(r"<([^<>]*)>")


@dataclass(frozen=True, slots=True)
class Run:
    rule: Rule | None
    scenario: Scenario
    row: Row | None
    tags: tuple[str, ...]  # inherited ones included
    background: tuple[Step, ...]
    steps: tuple[Step, ...]


def runs(feature: Feature) -> Iterator[Run]:
    for rule, scenario in feature.all_scenarios():
        parents: list[Feature | Rule] = [feature, rule] if rule else [feature]
        tags = (*(tag for parent in parents for tag in parent.tags), *scenario.tags)
        background = tuple(
            step for parent in parents if parent.background for step in parent.background.steps
        )
        if not scenario.examples:
            yield Run(rule, scenario, None, tags, background, scenario.steps)
        for examples in scenario.examples:
            for row in examples.table.rows[1:] if examples.table else ():
                values = dict(
                    zip(examples.table.rows[0].cells if examples.table else (), row.cells, strict=True)
                )
                # Only the Python runners fill placeholders in a background.
                first = background if feature.runner == "cucumber-jvm" else _filled(background, values)
                yield Run(rule, scenario, row, tags + examples.tags, first, _filled(scenario.steps, values))


def _filled(steps: tuple[Step, ...], values: Mapping[str, str]) -> tuple[Step, ...]:
    def fill(text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text) if "<" in text else text

    def filled(step: Step) -> Step:
        table, doc_string = step.table, step.doc_string
        if table:
            table = Table(tuple(Row(tuple(map(fill, row.cells)), row.line) for row in table.rows))
        if doc_string:
            doc_string = replace(doc_string, content=fill(doc_string.content))
        return Step(step.keyword, step.type, fill(step.text), step.line, table, doc_string)

    return tuple(
        filled(step) if step.table or step.doc_string or "<" in step.text else step for step in steps
    )
