"""Corrections in passing, and answers to "which value?"."""

import re
from contextlib import suppress

from bddassist.agent.offers import bound, candidate_of
from bddassist.agent.operations import answers, steps
from bddassist.agent.pending import Card
from bddassist.agent.references import steps_like
from bddassist.agent.routing.readings import Reading
from bddassist.agent.sentences import split_keyword, subject
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from bddassist.matching.numbers import MENTION
from bddassist.matching.request import unquoted
from bddassist.matching.results import Candidate
from step_index.errors import UserError

LONGEST_BARE_VALUE = 3  # words; more, with nothing to mark them as a value, are a new request
_SECOND_THOUGHT = re.compile(
    r"(?i)^(?:no(?:pe)?\s*[,.!-]|nah\b|oops|whoops|wait,|hang on|hmm|my (?:bad|mistake)|typo|correction)"
    r"|^(?:almost|close,)|\b(?:actually|sorry|means?t?|instead|rather|supposed|thought|edit|value)\b"
    r"|\b(?:make|change) (?:that|it|this|them)\b"
)
_RESULT = re.compile(r"(?i)the (?:\w+ ){1,2}(?:should be|must be|is) (?!.*\b(?:actually|instead|not)\b)")


def _may_correct(turn: Turn, reading: Reading) -> bool:
    """ "Use a gift card" is a step, unless a step waits whose value it could be."""
    if answers.wanted_blank(turn):
        return True
    if answers.waiting_lines(turn):
        return (
            bool(_SECOND_THOUGHT.search(reading.message))
            or len((reading.text or reading.message).split()) <= 5
        )
    if turn.draft.steps and turn.draft.steps[-1].type == "when" and _RESULT.match(reading.message):
        return False  # it answers "What should the result be?"
    is_number = (
        bool(MENTION.match(reading.text))
        or {"2", "not"} <= set(reading.words)
        or reading.words[0] in ("change", "replace", "swap")
    )
    return bool(turn.draft.steps) and (bool(_SECOND_THOUGHT.search(reading.message)) or is_number)


@tool(applies=_may_correct)
def correct(turn: Turn, message: str, text: str = "") -> None:
    """Correct a value in the step just proposed or added, as in "make that 6"."""
    if text and _is_whole_step(turn, text):
        _restate(turn, text)
        return
    asked = turn.pending
    if isinstance(asked, Card):
        turn.wait_for(answers.with_nearest(asked))
    lines = answers.waiting_lines(turn)
    incomplete = next((index for index, line in enumerate(lines) if line.missing), None)
    if incomplete is not None and text:
        _fill(turn, incomplete, message, text)
    elif not _amend(turn, message, text):
        turn.wait_for(asked)
        if text == message and " " in text:
            steps.request(turn, text)
        elif lines:
            turn.say(
                "What should change? Give me the new value, as in “make that 6”, or the step in new words."
            )
        else:
            steps.edit_step(turn, len(turn.draft.steps) - 1)


def _restate(turn: Turn, text: str) -> None:
    """New words replace the step that is the same but for its values; failing that, they are one more."""
    lines = answers.waiting_lines(turn)
    incomplete = [index for index, line in enumerate(lines) if line.missing]
    same = steps_like(turn, text, [line.step for line in lines] or turn.draft.steps)
    if len(lines) == 1 or (lines and (same or incomplete)):
        answers.reword(turn, text, *(same or incomplete)[-1:])
    elif same:
        steps.change_step(turn, same[-1], text)
    else:
        steps.request(turn, f"also {text}" if lines else text)


def _is_whole_step(turn: Turn, text: str) -> bool:
    incomplete = next((line for line in answers.waiting_lines(turn) if line.missing), None)
    if split_keyword(text)[0] in ("given", "when", "then"):
        return True
    if len(text.split()) < 3 or unquoted(text) != text:
        return False
    match = turn.match(text)
    if match.status == "missing":
        return False
    is_same = incomplete is not None and match.candidates[0].definition.id == incomplete.offers[0].definition
    is_sentence = subject(text) not in (None, "it", "that", "i")
    return (match.status == "ready" and (is_same or incomplete is None)) or (is_sentence and not is_same)


def _fill(turn: Turn, index: int, message: str, text: str) -> None:
    line = answers.line_at(turn, index)
    if text != message and _corrects_a_given_value(turn, index, message):
        return
    parts = re.split(r",\s+(?:and\s+)?|\s+and\s+", text)
    if len(line.missing) > 1:
        if len(parts) == len(line.missing):
            with suppress(UserError):
                answers.set_values(turn, dict(zip(line.missing, map(unquoted, parts), strict=True)), index)
                return
        if len(text.split()) > 1 and _fills(turn, index, message):
            return
    label = re.escape(line.offers[0].blanks[line.missing[0]].label)
    value = unquoted(
        re.sub(rf"(?i)^(?:the )?{label}\s*(?:is|are|should be|[:=])\s*|(?<=[\w\"”])\.$", "", text)
    )
    try:
        answers.set_values(turn, {line.missing[0]: value}, index)
    except UserError:
        if _fills(turn, index, message):
            return
        if not subject(text) and (" " not in text or turn.match(text).status == "missing"):
            raise
        steps.request(turn, text)


def _corrects_a_given_value(turn: Turn, index: int, message: str) -> bool:
    """ "No, make that 6" is about the number that is there, even while a name is being asked for."""
    old = candidate_of(turn, answers.line_at(turn, index).offers[0])
    new = turn.workspace.matcher.amend(old, message)
    if new is None or new.missing != old.missing or not re.match(r"(?i)no|actually|sorry|oops|wait", message):
        return False
    answers.amend(turn, new, index)
    return True


def _fills(turn: Turn, index: int, message: str) -> bool:
    old = candidate_of(turn, answers.line_at(turn, index).offers[0])
    new = turn.workspace.matcher.amend(old, message)
    if new is None or len(new.missing) >= len(old.missing):
        return False
    answers.amend(turn, new, index)
    return True


def _amend(turn: Turn, message: str, text: str) -> bool:
    """Of the steps that can take the correction, one whose old value is named wins; else the latest."""
    lines = answers.waiting_lines(turn)
    olds = (
        [candidate_of(turn, line.offer) if line.offer else None for line in lines]
        if lines
        else [bound(turn, step) for step in turn.draft.steps]
    )
    ranked = sorted(((_mentions(message, old), index) for index, old in enumerate(olds) if old), reverse=True)
    for _, index in ranked:
        old = olds[index]
        assert old
        is_value = text and (text != message or len(text.split()) <= LONGEST_BARE_VALUE)
        for wording in dict.fromkeys([message, f"make that {text}" if is_value else message]):
            new = turn.workspace.matcher.amend(old, wording)
            if new and new.text != old.text:
                if lines:
                    answers.amend(turn, new, index)
                else:
                    steps.change_values(turn, index, new)
                return True
    return False


def _mentions(message: str, candidate: Candidate) -> int:
    names = [slot.name for slot in candidate.definition.pattern.slots] + [
        each.text for each in candidate.values
    ]
    return sum(bool(name and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", message)) for name in names)
