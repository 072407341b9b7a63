"""The answer to "what should this value be?", which may just as well be other words, or another step."""

import re
from contextlib import suppress

from bddassist.agent.offers import candidate_of, offer_of
from bddassist.agent.operations import answers, steps
from bddassist.agent.pending import Line
from bddassist.agent.requests import read_lines
from bddassist.agent.routing.readings import without_courtesies
from bddassist.agent.sentences import has_verb, subject
from bddassist.agent.turn import Turn
from bddassist.agent.values import SHORT, amended, lone_number, takes_sentences, with_doubts
from bddassist.matching.request import unquoted
from bddassist.matching.results import Candidate
from step_index.errors import UserError

_SECOND_THOUGHT = re.compile(r"(?i)(?:no|actually|sorry|oops|wait)\b")
_NAMING = (
    r"(?:\S+ ){1,3}(?:called|named)|(?:his|her|its|their|the) name(?: is|[’']s)"
    r"|it (?:is|comes out|says|reads)"
)


def supply(turn: Turn, index: int, message: str, text: str) -> None:
    """`text` is the message less any words such as "make it"."""
    line = answers.line_at(turn, index)
    old = candidate_of(turn, line.offers[0])
    text = lone_number(text, old.text) or without_courtesies(text)
    if new := _placed_by_its_kind(turn, old, message):
        answers.amend(turn, new, index)
        return
    parts = re.split(r",\s+(?:and\s+)?|\s+and\s+", text)
    if len(parts) == len(old.missing) > 1 and not any(map(subject, parts)):
        with suppress(UserError):
            answers.set_values(turn, dict(zip(old.missing, map(unquoted, parts), strict=True)), index)
            return
    words = _without_lead(line, text)
    if " " in words and unquoted(words) == words and _is_a_step(turn, old, words):
        _take_as_a_step(turn, index, old, text)
    else:
        answers.show(turn, _with_value(turn, old, words), index)


def _without_lead(line: Line, text: str) -> str:
    """Of "name: Ida", "his name is Bo" or, after "a customer pays", "the customer is Ida", the name."""
    label = re.escape(line.offers[0].blanks[line.missing[0]].label)
    unsaid = {word for word in line.wish.text.split() if word.isalpha()} - set(line.step.text.split())
    lead = rf"(?:the )?(?:{'|'.join([label, *unsaid])})(?: is | are | should be |\s*[:=])|(?:{_NAMING}) "
    return re.sub(rf"(?i)^(?:{lead})\s*|(?<=[\w\"”])(?: does)?\.?$", "", text)


def _placed_by_its_kind(turn: Turn, old: Candidate, message: str) -> Candidate | None:
    """While a name is asked for, "3" is the count that is missing too, and "no, make that 6" a correction."""
    new = amended(turn, old, message)
    if new is None or any(value.doubtful for value in new.values if value not in old.values):
        return None
    is_correction = new.missing == old.missing and _SECOND_THOUGHT.match(message)
    return new if is_correction or len(new.missing) < len(old.missing) > 1 else None


def _is_a_step(turn: Turn, old: Candidate, words: str) -> bool:
    """Words that are like the slot's values must plainly say a step. Any others need only resemble one."""
    slot, value, match = old.missing[0], _accepted(turn, old, words), turn.match(words)
    if value and words not in str(value.values[slot].text) and not has_verb(words):
        return False  # understood, as "half an hour" is, and not just copied
    if value and (len(words.split()) <= SHORT or takes_sentences(turn, old, slot)):
        return match.status == "ready" and words not in (each.text for each in match.candidates[0].values)
    is_surely_short = not value or bool(turn.project.values_seen(old.definition)[slot])
    return match.status != "missing" or (is_surely_short and has_verb(words))


def _take_as_a_step(turn: Turn, index: int, old: Candidate, text: str) -> None:
    """The words as the value remain on offer, as an alternative."""
    line, *more = read_lines(turn, text)
    if more:
        steps.request(turn, text)
    elif line.offer and line.offer.definition == old.definition.id:
        answers.reword(turn, text, index)
    else:
        if value := _accepted(turn, old, text):
            offers = (*line.offers[:1], offer_of(turn, value), *line.offers[1:-1])
            line = line.changed(offers=offers, amended=True)
        turn.say(f"I took that as another step, in place of “{old.text}”.")
        answers.replace_line(turn, line, index)


def _accepted(turn: Turn, old: Candidate, words: str) -> Candidate | None:
    with suppress(UserError):
        return _with_value(turn, old, words)
    return None


def _with_value(turn: Turn, old: Candidate, words: str) -> Candidate:
    return with_doubts(turn, old, turn.workspace.matcher.with_values(old, {old.missing[0]: words}), words)
