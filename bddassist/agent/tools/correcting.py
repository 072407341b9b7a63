"""Corrections in passing, and answers to "which value?"."""

import re
from collections.abc import Iterator

from bddassist.agent.offers import bound, candidate_of
from bddassist.agent.operations import answers, steps, supplying
from bddassist.agent.pending import Card
from bddassist.agent.references import steps_like
from bddassist.agent.routing.readings import Reading
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword, subject
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from bddassist.agent.values import amended, lone_number, mentions, with_doubts
from bddassist.matching.numbers import MENTION
from bddassist.matching.request import unquoted
from bddassist.matching.results import Candidate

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
    if text not in quotes_hidden(message) and text in message and unquoted(text) == text:
        text = f'"{text}"'  # routing takes the quotes off, and they are what marks a value
    if text and _is_whole_step(turn, text):
        _restate(turn, text)
        return
    asked = turn.pending
    if isinstance(asked, Card):
        turn.wait_for(answers.with_nearest(asked))
    lines = answers.waiting_lines(turn)
    incomplete = next((index for index, line in enumerate(lines) if line.missing), None)
    if incomplete is not None and (text or MENTION.search(message)):
        supplying.supply(turn, incomplete, message, text or message)
    elif found := next(_amendments(turn, message, text), None):
        index, new = found
        if lines:
            answers.amend(turn, new, index)
        else:
            steps.change_values(turn, index, new)
    else:
        turn.wait_for(asked)
        if text == message and " " in text:
            steps.request(turn, text)
        elif lines:
            turn.say(
                "What should change? Give me the new value, as in “make that 6”, or the step in new words."
            )
        else:
            steps.edit_step(turn, len(turn.draft.steps) - 1)


def _is_whole_step(turn: Turn, text: str) -> bool:
    if split_keyword(text)[0] in TYPES:
        return True
    if answers.wanted_blank(turn) or len(text.split()) < 3 or unquoted(text) != text:
        return False
    status = turn.match(text).status
    return status == "ready" or (status == "ask" and subject(text) not in (None, "it", "that", "i", "there"))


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


def _amendments(turn: Turn, message: str, text: str) -> Iterator[tuple[int, Candidate]]:
    """The steps that can take the correction: first one whose old value is named, then the latest."""
    lines = answers.waiting_lines(turn)
    olds = [line.offer and candidate_of(turn, line.offer) for line in lines] or [
        bound(turn, step) for step in turn.draft.steps
    ]
    known = [(index, old) for index, old in enumerate(olds) if old]
    is_value = text and (text != message or len(text.split()) <= LONGEST_BARE_VALUE)
    remarks = [message, f"make that {text}"] if is_value else [message]
    if number := lone_number(text or message):
        remarks = [number, f"make that {number}"]
    for index, old in sorted(known, key=lambda each: (mentions(message, each[1]), each[0]), reverse=True):
        for remark in remarks:
            if (new := amended(turn, old, remark)) and new.text != old.text:
                # With no "make it" or "I meant", any stray word would pass for a new value.
                yield (
                    index,
                    with_doubts(turn, old, new, message, short=0) if text == message != remark else new,
                )
