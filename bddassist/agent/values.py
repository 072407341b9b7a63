"""Tells a value from the other things that people type. A slot for free text would take any of them."""

import re
from dataclasses import replace
from itertools import starmap

from bddassist.agent.sentences import parsed, quotes_hidden, subject
from bddassist.agent.turn import Turn
from bddassist.matching.numbers import MENTION, read_number
from bddassist.matching.results import Candidate, Value
from step_index.search.wording import words

SHORT = 2  # words, which any value may have
HEDGES = ("let", "guess", "think", "suppose", "maybe", "ok", "fine")
_ARITHMETIC = re.compile(r"(?i)\bnot\b|n[’']t|\b(?:more|less|fewer|times|another|by|half|one|first|last)\b")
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
        if not is_copied or len(text.split()) <= short or text in _known(turn, old, slot):
            return value
        is_usual = takes_sentences(turn, old, slot) and not subject(text)
        return value if is_usual else Value(text, "I took these words as the value", doubtful=True)

    return replace(new, values=tuple(starmap(checked, enumerate(new.values))))


def takes_sentences(turn: Turn, candidate: Candidate, slot: int) -> bool:
    return any(len(each.split()) > SHORT for each in _known(turn, candidate, slot))


def _known(turn: Turn, candidate: Candidate, slot: int) -> tuple[str, ...]:
    return (*turn.project.values_seen(candidate.definition)[slot], candidate.values[slot].text or "")


def mentions(message: str, candidate: Candidate) -> int:
    """How many of the step's values, or of their names, the message holds."""
    slots = candidate.definition.pattern.slots
    names = [*(slot.name for slot in slots), *(value.text for value in candidate.values)]
    return sum(bool(name and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", message)) for name in names)


def lone_number(text: str, step: str = "") -> str | None:
    """The 6 of "hmm, let's have 6" or "6 of them", in which the other words add nothing to that step."""
    found = list(MENTION.finditer(text))
    if len(found) != 1 or _ARITHMETIC.search(text):
        return None
    idle = {*HEDGES, *words(step)}
    others = (word for word in parsed(text) if not found[0].start() <= word.idx < found[0].end())
    is_lone = all(word.pos_ in ("PUNCT", "INTJ") or word.is_stop or word.lower_ in idle for word in others)
    return found[0][0] if is_lone else None
