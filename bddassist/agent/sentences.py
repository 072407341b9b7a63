"""The surface of a message: keywords, quotes, bullets, and who is doing something."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from bddassist.matching.request import Request
from step_index.features import keywords
from step_index.model import STEP_TYPES, StepType
from step_index.search import syntax

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BULLET = re.compile(r"\s*(?:[-*•–]|\(?\d{1,2}[.)]|(?i:AC)[ -]?\d+[.:)]?)\s+(?:\[.\]\s+)?")
TYPES: dict[str, StepType] = {type: type for type in STEP_TYPES}
_KEYWORD = re.compile(
    r"(?i)(?:(?:and|but),?\s+(?=(?:given|when|then)\b))?(given(?:\s+that)?|when|then|and|but)[\s,:]+"
)
_ASIDE = re.compile(
    r"(?i)^(?:(?:oh|ah|oops|wait|so|also|plus|first(?:ly| of all)?|next|finally|lastly|afterwards|after that"
    r"|to (?:start|begin) with|at (?:the start|first)|by the way|one more thing|I (?:almost )?forgot)[,:]\s+"
    r"|I forgot to (?:say|mention|add)(?: that)?[,:]?\s+|oh (?=and )|also (?!known)"
    r"|(?:finally|lastly|afterwards) |(?:first|next|after that) (?=(?:the|an?|I|we|there) ))+"
)


def without_asides(text: str) -> str:
    """Of "oh, I forgot: the shop is closed", the step."""
    return _ASIDE.sub("", text) or text


def without_bullet(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text.strip()


def split_keyword(text: str, language: str = "en") -> tuple[str, str]:
    """The Gherkin keyword in lower-case English, or "", and the rest."""
    if found := _KEYWORD.match(text):
        return found[1].split()[0].lower(), text[found.end() :]
    if language != "en":
        roles = ("given", "when", "then", "and", "but")
        own = [(word, role) for role in roles for word in keywords(language, role)]  # type: ignore[arg-type]
        for word, role in sorted(own, key=lambda pair: -len(pair[0])):
            if text.casefold().startswith(word.casefold()):
                return role, text[len(word) :]
    return "", text


def quotes_hidden(text: str) -> str:
    """Of the same length, so that what is found in it can be cut from `text`."""
    for start, end in Request(text).quoted:
        text = text[:start] + "X" * (end - start) + text[end:]
    return text


def split_outside_quotes(text: str, separator: re.Pattern[str]) -> list[str]:
    edges = [
        0,
        *(edge for found in separator.finditer(quotes_hidden(text)) for edge in found.span()),
        len(text),
    ]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=512)
def parsed(text: str) -> "Doc":
    return syntax.parse(text)


def has_verb(text: str) -> bool:
    return any(token.pos_ in ("VERB", "AUX") and token.tag_ not in ("VBN", "VBG") for token in parsed(text))


def subject(text: str) -> str | None:
    """The lemma of the main verb's subject: None for an order or a fragment."""
    for token in parsed(text):
        if token.dep_ in ("nsubj", "nsubjpass", "expl") and token.head.dep_ == "ROOT":
            return token.lemma_.lower() if token.head.pos_ in ("VERB", "AUX") else None
    return None
