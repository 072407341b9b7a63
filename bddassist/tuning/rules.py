"""Rewordings that need no model. They add no new words, but keep the encoder from forgetting a step."""

from bddassist.matching.results import Candidate
from step_index.search.entry import CODE_WORDS, Entry
from step_index.search.syntax import NEGATIONS
from step_index.search.wording import words


def in_keywords(step: Candidate, entry: Entry) -> str:
    """driver brakes for 3 seconds"""
    pieces = (
        _telling(part) if isinstance(part, str) else (step.values[part].text or "").strip()
        for part in step.definition.pattern.parts
    )
    return " ".join(filter(None, pieces))


def values_first(step: Candidate, entry: Entry) -> str:
    """3: the driver brakes for seconds"""
    return f"{_values(step)}: {entry.own_words}" if _values(step) else f"make it so that {step.text}"


def as_documented(step: Candidate, entry: Entry) -> str:
    """The doc string's first sentence, or else the function's name, and the values."""
    summary = entry.definition.doc.strip().split("\n")[0].split(". ")[0].rstrip(".")
    for name in (summary, _telling(entry.definition.function)):
        if _names_the_step(_telling(name).split(), _telling(entry.own_words).split()):
            return f"{name} {_values(step)}".strip()
    return f"please see to it that {step.text}"


RULES = (as_documented, in_keywords, values_first)


def _telling(text: str) -> str:
    return " ".join(word for word in words(text) if word not in CODE_WORDS)


def _values(step: Candidate) -> str:
    return ", ".join(value.text.strip() for value in step.values if value.text)


def _names_the_step(name: list[str], own: list[str]) -> bool:
    """A doc string may be only a footnote, and one function may serve a step and its opposite."""
    return len({*name} & {*own}) > 1 and NEGATIONS.isdisjoint(name) == NEGATIONS.isdisjoint(own)
