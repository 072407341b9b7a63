"""Gherkin's keywords in every language."""

from typing import Literal

Role = Literal[
    "feature", "rule", "background", "scenario", "scenarioOutline", "examples",
    "given", "when", "then", "and", "but",
]  # fmt: skip


def is_language(language: str) -> bool:
    from gherkin.dialect import DIALECTS

    return language in DIALECTS


def keywords(language: str, role: Role) -> tuple[str, ...]:
    """Without "*". A step keyword keeps its closing blank, if it has one: "Given ", but "Lorsqu'"."""
    from gherkin.dialect import DIALECTS

    return tuple(word for word in DIALECTS.get(language, DIALECTS["en"])[role] if word != "* ")
