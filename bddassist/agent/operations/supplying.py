"""The answer to "what should this value be?", which may just as well be other words, or another step."""

import re
from contextlib import suppress

from bddassist.agent.offers import candidate_of, offer_of
from bddassist.agent.operations import answers, steps
from bddassist.agent.requests import read_lines, reread_line
from bddassist.agent.sentences import has_verb, subject
from bddassist.agent.turn import Turn
from bddassist.agent.values import amended, is_usual, with_doubts
from bddassist.matching.request import unquoted
from bddassist.matching.results import Candidate
from step_index.errors import UserError

_SECOND_THOUGHT = re.compile(r"(?i)(?:no|actually|sorry|oops|wait)\b")
_NAMING = r"(?:\S+ ){1,3}(?:called|named)|(?:his|her|its|their|the) name(?: is|[’']s)|it (?:is|comes out)"


def supply(turn: Turn, index: int, message: str, text: str) -> None:
    """`text` is the message less any words such as "make it"."""
    line = answers.line_at(turn, index)
    old = candidate_of(turn, line.offers[0])
    if new := _placed_by_its_kind(turn, old, message, text):
        answers.amend(turn, new, index)
        return
    parts = re.split(r",\s+(?:and\s+)?|\s+and\s+", text)
    if len(parts) == len(old.missing) > 1 and not any(map(subject, parts)):
        with suppress(UserError):
            answers.set_values(turn, dict(zip(old.missing, map(unquoted, parts), strict=True)), index)
            return
    label = re.escape(line.offers[0].blanks[old.missing[0]].label)
    lead = rf"(?:(?:the )?{label}\s*(?:is |are |should be |[:=])|(?:{_NAMING}) )\s*"
    words = re.sub(rf"(?i)^{lead}|(?<=[\w\"”])\.$", "", text)
    if " " in words and unquoted(words) == words and _is_a_step(turn, old, words):
        _take_as_a_step(turn, index, old, text)
    else:
        answers.show(turn, _with_value(turn, old, words), index)


def _placed_by_its_kind(turn: Turn, old: Candidate, message: str, text: str) -> Candidate | None:
    """While a name is asked for, "3" is the count that is missing too, and "no, make that 6" a correction."""
    new = amended(turn, old, message)
    if new is None or any(value.doubtful for value in new.values if value not in old.values):
        return None
    is_correction = new.missing == old.missing and text != message and _SECOND_THOUGHT.match(message)
    return new if is_correction or len(new.missing) < len(old.missing) > 1 else None


def _is_a_step(turn: Turn, old: Candidate, words: str) -> bool:
    """Words that are like the slot's values must plainly say a step. Any others need only resemble one."""
    slot, value, match = old.missing[0], _accepted(turn, old, words), turn.match(words)
    if value and words not in str(value.values[slot].text) and not has_verb(words):
        return False  # understood, as "half an hour" is, and not just copied
    if value and is_usual(turn, old, slot, words):
        return match.status == "ready" and words not in (each.text for each in match.candidates[0].values)
    is_surely_short = not value or bool(turn.project.values_seen(old.definition)[slot])
    return match.status != "missing" or (is_surely_short and has_verb(words))


def _take_as_a_step(turn: Turn, index: int, old: Candidate, text: str) -> None:
    """The words as the value remain on offer, as an alternative."""
    if len(read_lines(turn, text)) > 1:
        steps.request(turn, text)
        return
    line = reread_line(turn, text, answers.line_at(turn, index).step, old, may_be_a_value=False)
    value = _accepted(turn, old, text)
    if value and line.offers and line.offers[0].definition != old.definition.id:
        line = line.changed(offers=(line.offers[0], offer_of(turn, value), *line.offers[1:-1]), amended=True)
    answers.replace_line(turn, line, index)


def _accepted(turn: Turn, old: Candidate, words: str) -> Candidate | None:
    with suppress(UserError):
        return _with_value(turn, old, words)
    return None


def _with_value(turn: Turn, old: Candidate, words: str) -> Candidate:
    return with_doubts(turn, old, turn.workspace.matcher.with_values(old, {old.missing[0]: words}), words)
