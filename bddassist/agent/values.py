"""Tells a value from the other things that people type. A slot for free text would take any of them."""

import re
from dataclasses import replace
from itertools import starmap

from bddassist.agent.sentences import parsed, quotes_hidden
from bddassist.agent.turn import Turn
from bddassist.matching.numbers import MENTION, read_number
from bddassist.matching.results import Candidate, Value

SHORT = 2  # words, which any value may have
PRONOUNS = ("it", "them", "that", "this")


def amended(turn: Turn, old: Candidate, remark: str) -> Candidate | None:
    """After a remark such as "make that 6"; None if it changes no value."""
    new = turn.workspace.matcher.amend(old, remark)
    if new is None or any(value.text in PRONOUNS for value in new.values if value not in old.values):
        return None
    return with_doubts(turn, old, new, remark)


def with_doubts(turn: Turn, old: Candidate, new: Candidate, said: str, short: int = SHORT) -> Candidate:
    """Marks the new free text that is neither in quotes nor like what its slot usually holds."""

    def checked(slot: int, value: Value) -> Value:
        text = value.text or ""
        is_copied = value != old.values[slot] and text in quotes_hidden(said) and not read_number(text)
        if is_copied and not is_usual(turn, old, slot, text, short):
            return Value(text, "I took these words as the value", doubtful=True)
        return value

    return replace(new, values=tuple(starmap(checked, enumerate(new.values))))


def is_usual(turn: Turn, candidate: Candidate, slot: int, text: str, short: int = SHORT) -> bool:
    """Known in that slot, or short. Where the known values are sentences, any length will do."""
    known = (*turn.project.values_seen(candidate.definition)[slot], candidate.values[slot].text or "")
    return text in known or len(text.split()) <= short or any(len(each.split()) > SHORT for each in known)


def mentions(message: str, candidate: Candidate) -> int:
    """How many of the step's values, or of their names, the message holds."""
    slots = candidate.definition.pattern.slots
    names = [*(slot.name for slot in slots), *(value.text for value in candidate.values)]
    return sum(bool(name and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", message)) for name in names)


def lone_number(text: str) -> str | None:
    """The 6 of "hmm, let's have 6" or "6 of them", in which the other words add nothing."""
    found = list(MENTION.finditer(text))
    if len(found) != 1 or re.search(r"(?i)\bnot\b|n[’']t|\b(?:more|less|fewer|times|another)\b", text):
        return None
    others = (word for word in parsed(text) if not found[0].start() <= word.idx < found[0].end())
    is_idle = all(word.pos_ in ("PUNCT", "INTJ") or word.is_stop or word.lemma_ == "let" for word in others)
    return found[0][0] if is_idle else None
