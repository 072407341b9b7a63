"""Says in plain words why a parser stopped. It looks at the file, never at the parser's message."""

import re
from collections.abc import Sequence

from step_index.features.document import FeatureError
from step_index.features.languages import Role, is_language, keywords
from step_index.model import Runner

_LANGUAGE = re.compile(r"#\s*language\s*:\s*(.*)", re.IGNORECASE)
_MARKS = ('"""', "```", "'''")


def explain(
    file: str, lines: Sequence[str], line: int, language: str, runner: Runner, *, at_end: bool = False
) -> FeatureError:
    written = [(at, text.strip()) for at, text in enumerate(lines[:line], 1) if text.strip()]
    if at_end:
        return FeatureError(file, *_unfinished(written))
    earlier = [text for _, text in written[:-1] if not text.startswith("#")]
    return FeatureError(file, line, *_misplaced(written[-1][1], earlier, language, runner))


def _unfinished(written: list[tuple[int, str]]) -> tuple[int, str, str]:
    opened: tuple[int, str] | None = None
    for at, text in written:
        if text.startswith(opened[1] if opened else _MARKS):
            opened = None if opened else (at, text[:3])
    if opened:
        return (
            opened[0],
            "The text block that starts here is never closed.",
            f"End it with a line of {opened[1]}.",
        )
    line = next((at for at, text in reversed(written) if not text.startswith("#")), 1)
    return line, "The file ends with a tag that belongs to nothing.", "Add a scenario below it, or remove it."


def _misplaced(text: str, earlier: list[str], language: str, runner: Runner) -> tuple[str, str]:
    def begins(line: str, *roles: Role, ending: str = ":") -> bool:
        return any(line.startswith(word + ending) for role in roles for word in keywords(language, role))

    previous = earlier[-1] if earlier else ""
    shown = f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"
    if named := _LANGUAGE.match(text):
        known = f" to {runner}" if is_language(named[1]) else ""
        return f"The language “{named[1]}” is not known{known}.", "Use a code such as en, de or fr."
    if text.startswith("@"):
        return f"A tag in {shown} holds a blank.", "Join the words, or give each its own @."
    if not any(begins(line, "feature") for line in earlier):
        return (
            f"{shown} comes before the “{keywords(language, 'feature')[0]}:” line.",
            "Start the file with that line, or make this one a comment with #.",
        )
    if previous.startswith("@"):
        return f"Tags cannot stand above {shown}.", "Put tags above a feature, rule, scenario or examples."
    if text.startswith("|") and previous.startswith("|"):
        return (
            "This table row has a different number of cells from the first row.",
            "Give every row the same cells, and end each with |.",
        )
    if begins(text, "feature"):
        return "A file can hold only one feature.", "Move this one to a file of its own."
    if begins(text, "background"):
        return "A background must come once, before the first scenario.", "Move its steps up there."
    if begins(text, "examples"):
        return (
            "These examples do not follow a scenario outline.",
            "Make the scenario above a Scenario Outline.",
        )
    if begins(text, "and", "but", ending="") and not previous.startswith("|"):
        return f"{shown} has no step before it to continue.", "Begin with Given, When or Then."
    if text.startswith(_MARKS):
        return (
            f"{runner} cannot read a text block here.",
            'Put it straight below a step, between lines of """.',
        )
    if sum(line.startswith(_MARKS) for line in earlier) % 2:
        return "This line of a text block starts left of the block's opening mark.", "Indent it further."
    return (
        f"{shown} is not a step, a table row or a heading that can stand here.",
        "Begin a step with Given, When, Then, And or But, and a comment with #.",
    )
