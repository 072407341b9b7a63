"""Feature files. This is the only package that knows the Gherkin parsers."""

from step_index.features.document import (
    Background,
    DocString,
    Examples,
    Feature,
    FeatureError,
    Row,
    Rule,
    Scenario,
    Step,
    Table,
)
from step_index.features.languages import keywords
from step_index.features.parsing import parse_feature
from step_index.features.runs import Run, runs

__all__ = [
    "Background",
    "DocString",
    "Examples",
    "Feature",
    "FeatureError",
    "Row",
    "Rule",
    "Run",
    "Scenario",
    "Step",
    "Table",
    "keywords",
    "parse_feature",
    "runs",
]
