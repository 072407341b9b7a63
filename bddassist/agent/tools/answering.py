"""Yes, no and "that one". None of these is the language model's to use."""

import re

from bddassist.agent import references
from bddassist.agent.events import Call, Reply, Said
from bddassist.agent.operations import answers
from bddassist.agent.pending import Card, Proposal, Question
from bddassist.agent.routing.readings import Reading
from bddassist.agent.toolbox import tool, use
from bddassist.agent.turn import Turn
from step_index.errors import UserError


def _listed(turn: Turn) -> list[Call]:
    """The buttons under the last reply, which can be picked by number too."""
    event = next(
        (entry.event for entry in reversed(turn.chat.entries) if not isinstance(entry.event, Said)), None
    )
    options = event.options if isinstance(event, Reply) else ()
    return [option.call for option in options if option.call]


def _names_an_offer(turn: Turn, reading: Reading) -> bool:
    """A bare number beyond the list is a new value."""
    if _listed(turn) or not isinstance(card := turn.pending, Card):
        return bool(_listed(turn))
    count = len(card.line.offers)
    if set(reading.words) != {"2"} or reading.message.startswith("#"):
        return True
    return count > 1 and reading.message in map(str, range(1, count + 1)) and not card.line.missing


def _is_a_listed_number(turn: Turn, message: str) -> bool:
    """A number is a value where one has just been asked for."""
    is_asked_for = not _listed(turn) and (answers.wanted_blank(turn) or isinstance(turn.pending, Question))
    return message.isdecimal() and not is_asked_for and _names_an_offer(turn, Reading(message, message))


@tool(for_model=False)
def confirm(turn: Turn) -> None:
    answers.confirm(turn)


@tool(for_model=False)
def decline(turn: Turn, message: str = "") -> None:
    """A no that names one line of a proposal is about that line alone."""
    lines = answers.waiting_lines(turn)
    if len(lines) > 1 and len(named := references.places(message, len(lines))) == 1:
        answers.offer_other_words(turn, named[0])
    else:
        answers.decline(turn)


@tool(
    applies=lambda turn, reading: (
        isinstance(turn.pending, Proposal) and bool({"2", "second", "last"} & set(reading.words))
    ),
    for_model=False,
)
def keep_some(turn: Turn, message: str) -> None:
    named = references.steps_named(turn, message, references.numbered_steps(turn))
    if re.search(r"(?i)\b(?:but|except|without|apart from)\b", message):
        answers.drop_lines(turn, set(named))
    else:
        answers.keep_lines(turn, named)


@tool()
def ask_again(turn: Turn) -> None:
    turn.say("I am not sure that this was a yes. Please say yes or no.")


@tool(for_model=False)
def none_of_these(turn: Turn) -> None:
    if isinstance(turn.pending, Card):
        answers.none_of_these(turn)
    else:
        answers.decline(turn)


@tool(applies=_names_an_offer, claims=_is_a_listed_number, for_model=False)
def pick(turn: Turn, message: str) -> None:
    """The step on show is number 1. Naming a complete step confirms it."""
    if calls := _listed(turn):
        [place, *_] = references.places(message, len(calls)) or [-1]
        if not 0 <= place < len(calls):
            raise UserError("There is no such choice.", f"Pick a number from 1 to {len(calls)}.")
        use(turn, calls[place])
        return
    line = answers.line_at(turn, 0)
    [place, *_] = references.places(message, len(line.offers)) or [1]
    if place or not line.offer:
        answers.confirm_alternative(turn, place - bool(line.offer))
    else:
        answers.confirm(turn)


@tool(for_model=False)
def keep_wording(turn: Turn) -> None:
    answers.keep_wording(turn)
