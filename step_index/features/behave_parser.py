"""Reads a feature with behave's own parser, which differs from Gherkin's in both directions."""

import logging
from typing import Any

from behave import i18n, model_core, parser

from step_index.features import faults, sections
from step_index.features.document import Background, Examples, Feature, Row, Rule, Scenario, Step, Table

logging.getLogger("behave").addHandler(logging.NullHandler())  # or its warnings go to our standard error
# behave works out the file's relative path anew for every line, which is half the time of parsing.
model_core.make_relpath_if_possible = lambda file, _: file


def parse(text: str, file: str, language: str) -> Feature | None:
    lines = text.splitlines()
    reader = parser.Parser(language if language in i18n.languages else None)
    try:
        feature = reader.parse(text, file)
    except (parser.ParserError, KeyError, AttributeError, IndexError) as error:
        # behave also fails with Python's own errors, on an unknown language for one.
        raise faults.explain(file, lines, reader.line, reader.language or "en", "behave") from error
    if reader.state is parser.State.MULTILINE_TEXT:
        raise faults.explain(file, lines, reader.multiline_start, reader.language, "behave", at_end=True)
    if feature is None:
        return None
    rules = tuple(_rule(lines, rule) for rule in feature.rules)
    background, scenarios = _contents(lines, feature)
    return Feature(
        **_heading(lines, feature, background, *scenarios, *rules),
        file=file,
        runner="behave",
        language=feature.language,
        background=background,
        scenarios=scenarios,
        rules=rules,
    )


def _heading(lines: list[str], node: Any, *contents: sections.Placed | None) -> sections.Heading:
    tags = [(str(tag), tag.line) for tag in getattr(node, "tags", ())]
    description = getattr(node, "description", ())
    return sections.heading(lines, node.line, node.keyword, node.name, description, tags, contents)


def _rule(lines: list[str], rule: Any) -> Rule:
    background, scenarios = _contents(lines, rule)
    return Rule(**_heading(lines, rule, background, *scenarios), background=background, scenarios=scenarios)


def _contents(lines: list[str], parent: Any) -> tuple[Background | None, tuple[Scenario, ...]]:
    background = None
    # A rule without a background is given an empty one, on the rule's own line.
    if parent.background and parent.background.line > parent.line:
        steps = _steps(lines, parent.background)
        background = Background(**_heading(lines, parent.background, *steps), steps=steps)
    return background, tuple(_scenario(lines, scenario) for scenario in parent.scenarios)


def _scenario(lines: list[str], scenario: Any) -> Scenario:
    steps = _steps(lines, scenario)
    examples = tuple(
        Examples(**_heading(lines, block, table := _table(block.table)), table=table)
        for block in getattr(scenario, "examples", ())
    )
    return Scenario(**_heading(lines, scenario, *steps, *examples), steps=steps, examples=examples)


def _steps(lines: list[str], block: Any) -> tuple[Step, ...]:
    return tuple(
        Step(
            step.keyword,
            step.step_type,
            step.name,
            step.line,
            _table(step.table),
            None if step.text is None else sections.doc_string(lines, step.text.line, str(step.text)),
        )
        for step in block.steps
    )


def _table(table: Any) -> Table | None:
    if table is None:
        return None
    return Table((Row(tuple(table.headings), table.line), *(Row(tuple(r.cells), r.line) for r in table.rows)))
