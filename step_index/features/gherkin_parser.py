"""Reads a feature with the official parser, as pytest-bdd and Cucumber-JVM do."""

from typing import Any

from gherkin.errors import CompositeParserException, ParserException, UnexpectedEOFException
from gherkin.parser import Parser
from gherkin.token_matcher import TokenMatcher

from step_index.features import faults, sections
from step_index.features.document import Background, Examples, Feature, Row, Rule, Scenario, Step, Table
from step_index.model import Runner, StepType

_TYPES: dict[str, StepType] = {"Context": "given", "Action": "when", "Outcome": "then"}


def parse(text: str, file: str, language: str, runner: Runner) -> Feature | None:
    lines = text.split("\n")
    matcher = TokenMatcher(language)
    try:
        feature: Any = Parser().parse(text, matcher).get("feature")
    except (CompositeParserException, ParserException) as error:
        first = error.errors[0] if isinstance(error, CompositeParserException) else error
        at_end = isinstance(first, UnexpectedEOFException)
        line = first.location["line"]
        raise faults.explain(file, lines, line, matcher.dialect_name, runner, at_end=at_end) from error
    if feature is None:
        return None
    background, scenarios = _contents(lines, feature, "given")
    rules = tuple(_rule(lines, rule, _last_type(background, "given")) for rule in _children(feature, "rule"))
    return Feature(
        **_heading(lines, feature, background, *scenarios, *rules),
        file=file,
        runner=runner,
        language=feature["language"],
        background=background,
        scenarios=scenarios,
        rules=rules,
    )


def _children(node: Any, kind: str) -> list[Any]:
    return [child[kind] for child in node["children"] if kind in child]


def _heading(lines: list[str], node: Any, *contents: sections.Placed | None) -> sections.Heading:
    tags = [(tag["name"][1:], tag["location"]["line"]) for tag in node.get("tags", ())]
    description = node["description"].split("\n")
    line = node["location"]["line"]
    return sections.heading(lines, line, node["keyword"], node["name"], description, tags, contents)


def _last_type(background: Background | None, otherwise: StepType) -> StepType:
    return background.steps[-1].type if background and background.steps else otherwise


def _rule(lines: list[str], rule: Any, type: StepType) -> Rule:
    background, scenarios = _contents(lines, rule, type)
    return Rule(**_heading(lines, rule, background, *scenarios), background=background, scenarios=scenarios)


def _contents(
    lines: list[str], parent: Any, type: StepType
) -> tuple[Background | None, tuple[Scenario, ...]]:
    background = None
    for node in _children(parent, "background"):
        steps = _steps(lines, node, type)
        background = Background(**_heading(lines, node, *steps), steps=steps)
    type = _last_type(background, type)
    return background, tuple(_scenario(lines, node, type) for node in _children(parent, "scenario"))


def _scenario(lines: list[str], scenario: Any, type: StepType) -> Scenario:
    steps = _steps(lines, scenario, type)
    examples = []
    for block in scenario["examples"]:
        table = _table([block["tableHeader"], *block["tableBody"]]) if block.get("tableHeader") else None
        examples.append(Examples(**_heading(lines, block, table), table=table))
    return Scenario(**_heading(lines, scenario, *steps, *examples), steps=steps, examples=tuple(examples))


def _steps(lines: list[str], block: Any, type: StepType) -> tuple[Step, ...]:
    steps = []
    for step in block["steps"]:
        type = _TYPES.get(step["keywordType"], type)
        table = _table(step["dataTable"]["rows"]) if "dataTable" in step else None
        text = step.get("docString")
        doc_string = sections.doc_string(lines, text["location"]["line"], text["content"]) if text else None
        steps.append(
            Step(step["keyword"].strip(), type, step["text"], step["location"]["line"], table, doc_string)
        )
    return tuple(steps)


def _table(rows: list[Any]) -> Table:
    return Table(tuple(Row(tuple(c["value"] for c in row["cells"]), row["location"]["line"]) for row in rows))
