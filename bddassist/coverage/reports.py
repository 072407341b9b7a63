"""Reads the JSON reports of behave and of Cucumber, whose format pytest-bdd also writes."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import BaseModel, TypeAdapter, ValidationError

from bddassist.coverage.history import Result, Status, store
from bddassist.coverage.model import digest
from step_index.errors import UserError

if TYPE_CHECKING:
    from bddassist.coverage.tracing import Tracer

HOW_TO_WRITE = (
    "Write one with “behave -f json -o report.json”, “pytest --cucumberjson=report.json” "
    "or Cucumber's “json:report.json” plugin."
)
MISSING = ("undefined", "pending", "pending_warn", "ambiguous", "untested_undefined", "untested_pending")
NOT_RUN = ("skipped", "untested")


class _Outcome(BaseModel):
    status: str = "skipped"
    error_message: str | list[str] | None = None


class _Step(BaseModel):
    keyword: str = ""
    name: str = ""
    step_type: str = ""  # behave's only
    hidden: bool = False  # a hook, in cucumber-js
    result: _Outcome = _Outcome()


class _Element(BaseModel):
    type: str = "scenario"
    name: str = ""
    status: str | None = None  # behave's only
    location: str = ""  # likewise
    before: list[_Step] = []
    steps: list[_Step] = []


class _Feature(BaseModel):
    keyword: str
    elements: list[_Element] = []


def import_report(tracer: "Tracer", name: str, data: bytes) -> str:
    """Adds a report to the history, once, and says what it held."""
    results = read_report(name, data)
    known = {walk.texts for walk in tracer.graph.walks}
    strangers = sum(tuple(text for _, text in result.steps) not in known for result in results)
    if strangers == len(results):
        raise UserError(
            f"No scenario that ran in {name} is in this project.",
            "Check that the report is of this project, and of a real run, not a dry one.",
        )
    if not store(tracer.project.root, results, digest(data)):
        return f"{name} was imported before, and is not counted again."
    failed = sum(result.status != "passed" for result in results)
    changed = f" Changed or removed since: {strangers}." if strangers else ""
    return f"Imported {name}: {len(results) - failed} passed, {failed} did not.{changed}"


def read_report(name: str, data: bytes) -> list[Result]:
    try:
        features = TypeAdapter(list[_Feature]).validate_python(json.loads(data))
    except ValidationError as error:
        raise UserError(f"{name} is not a behave or Cucumber JSON report.", HOW_TO_WRITE) from error
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{name} is not complete JSON, or has other output mixed in ({error}).", HOW_TO_WRITE
        ) from error
    return [result for feature in features for result in _results(feature)]


def _results(feature: _Feature) -> Iterator[Result]:
    background: list[_Step] = []
    for element in feature.elements:
        if element.type == "background":
            # behave repeats these steps in each scenario; Cucumber repeats the element before it.
            background += [] if element.location else element.steps
            continue
        steps = [step for step in background + element.steps if not step.hidden]
        background = []
        title = re.sub(r" -- @\d+\.\d+.*", "", element.name)
        lines = tuple((step.keyword.strip(), step.name) for step in steps)
        at = next((index for index, step in enumerate(steps) if step.result.status != "passed"), None)
        hooks = [*element.before, *(step for step in element.steps[:1] if step.hidden)]
        if at is None:
            yield Result(title, lines, "passed", len(steps) - 1)
        elif steps[at].result.status not in NOT_RUN:
            yield Result(title, lines, _fault(steps[at]), at)
        elif element.status == "hook_error" or any(hook.result.status == "failed" for hook in hooks):
            yield Result(title, lines, "broken", -1)


def _fault(step: _Step) -> Status:
    if step.result.status in MISSING:
        return "missing"
    if step.result.status != "failed":
        return "broken"
    # Only behave tells a failed check from a crash by the status.
    message = "".join(step.result.error_message or "")
    crashed = re.search(r"\w(Exception|Error)\b", message) and not re.search(
        r"(?i)assert|comparison", message
    )
    return "broken" if crashed and not step.step_type else "failed"
