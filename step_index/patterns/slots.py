"""The places in a pattern that take a value."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import regex

Kind = Literal["integer", "number", "word", "text"]

MATCH_SECONDS = 0.25
_INTEGERS = ("1", "7", "12", "123", "1234", "12345", "123456")
_NUMBERS = ("1.5", "1.50", "12.50")
_WORDS = ("a", "abc", "A", "ABC", "Abc")
_PHRASES = ("a b", "abc def", "1 2", "A B", "Abc Def", "a, b", "1, 2")


@dataclass(frozen=True)
class Slot:
    name: str
    kind: Kind = "text"
    choices: tuple[str, ...] = ()  # exactly as matched: "( not)?" gives " not"
    optional: bool = False
    quote: str = ""
    type_name: str = ""  # as the pattern spells it: "d", "int", "Colour"
    group: int = field(default=0, repr=False)
    expression: str = field(default=".*", repr=False)
    flags: int = field(default=0, repr=False)
    holds_quotes: bool = field(default=False, repr=False)  # the group takes in the quote marks too
    escapes_quotes: bool = field(default=False, repr=False)

    def accepts(self, text: str) -> bool:
        """Whether the text fits this slot, taken alone. `Pattern.render` has the last word."""
        written = self.written(self.spelled(text))
        marks = self.quote if self.holds_quotes else ""
        return fits(self.expression, self.flags, marks + written + marks)

    def spelled(self, value: str) -> str:
        """A choice may be given without the blanks that the pattern puts around it."""
        if value in self.choices:
            return value
        return next((choice for choice in self.choices if choice.strip() == value.strip()), value)

    def written(self, value: str) -> str:
        return value.replace('"', '\\"') if self.escapes_quotes else value

    def read(self, matched: str | None) -> str | None:
        if matched is None or (not matched and self.optional):
            return None
        value = matched[1:-1] if self.holds_quotes else matched
        return value.replace('\\"', '"').replace("\\'", "'") if self.escapes_quotes else value


def fits(expression: str, flags: int, text: str) -> bool:
    try:
        return regex.fullmatch(expression, text, flags, timeout=MATCH_SECONDS) is not None
    except TimeoutError:
        return False
    except regex.error:  # it refers to another group, so only the whole pattern can tell
        return True


@lru_cache(maxsize=1000)
def kind_of(expression: str, flags: int, choices: tuple[str, ...]) -> Kind:
    """Found by trying samples, which works for any way of writing the expression."""
    if choices:
        if all(choice.isdecimal() for choice in choices):
            return "integer"
        return "text" if any(" " in choice.strip() for choice in choices) else "word"

    def takes(samples: tuple[str, ...]) -> bool:
        return any(fits(expression, flags, sample) for sample in samples)

    if takes(_PHRASES):
        return "text"
    if takes(_WORDS):
        return "word"
    if takes(_NUMBERS):
        return "number"
    if takes(_INTEGERS):
        return "integer"
    return "text" if " " in expression or r"\s" in expression else "word"
