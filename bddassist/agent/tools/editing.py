"""Changing, removing and moving steps."""

import re

from bddassist.agent import references
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers, steps
from bddassist.agent.pending import Card, Proposal
from bddassist.agent.references import numbered_steps
from bddassist.agent.routing.readings import GAP, Reading
from bddassist.agent.sentences import TYPES
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from bddassist.agent.values import amended
from step_index.errors import UserError

_POINTS = frozenset(
    {"step", "steps", "line", "lines", "given", "when", "then", "one", "check", "it", "that", "this"}
)
_RETYPING = re.compile(
    r"(?i)(?:no,? )?(?:make |change |turn )?(?P<step>it|that|this|(?:step|line) \d+|the \w+ (?:step|one))"
    r"(?:[’']s| is| should be| to| into)? an? \W?(?P<type>given|when|then)\W?(?: step)?(?: instead)?\W*"
)


def _points_at_a_step(turn: Turn, reading: Reading) -> bool:
    """ "Remove the lamp" is a step to add, unless it spells out one that is there."""
    is_spelt_out = any(references.is_quoted(step, reading.message) for step in numbered_steps(turn))
    return is_spelt_out or bool(_POINTS.intersection(reading.words)) or reading.words[-1] in ("2", "last")


@tool(applies=_points_at_a_step)
def change_step(turn: Turn, step: str, text: str = "") -> None:
    """Replace a step, given by its number, with new words."""
    named = re.search(r"(?i)\b(?:step|line) #?\d+", step)
    index = references.one_step(turn, named[0] if named else step, numbered_steps(turn))
    words = text if text or not named or GAP in step else step.replace(named[0], "")
    is_bare = not text and not re.search(r"\d", words if named else "")
    if isinstance(turn.pending, Proposal):
        if is_bare:
            answers.offer_other_words(turn, index)
        else:
            answers.reword(turn, words, index)
    elif is_bare:
        steps.edit_step(turn, index)
    elif re.match(
        r"(?i)\W*(?:in\W+)?(?:change|replace|swap|make|set)\b|.*\b(?:instead of|rather than)\b", words
    ):
        _amend(turn, index, words)
    else:
        steps.change_step(turn, index, words)


def _amend(turn: Turn, index: int, words: str) -> None:
    old = bound(turn, turn.draft.step(index))
    if old and (new := amended(turn, old, words)):
        steps.change_values(turn, index, new)
    else:
        steps.change_step(turn, index, words)


@tool(applies=_points_at_a_step)
def remove_step(turn: Turn, step: str) -> None:
    """Remove a step, given by its number or as "last"."""
    known = numbered_steps(turn)
    named = references.steps_named(turn, step, known)
    if isinstance(turn.pending, Card) and not named:
        answers.decline(turn)
        return
    named = named or [references.one_step(turn, step, known)]
    if isinstance(turn.pending, Proposal):
        answers.drop_lines(turn, set(named))
    elif len(named) == 1:
        steps.remove_step(turn, named[0])
    else:
        steps.remove_steps(turn, named)


@tool(applies=lambda turn, reading: bool(turn.draft.steps) and "step" in reading.words, for_model=False)
def repeat_step(turn: Turn, message: str) -> None:
    steps.repeat_step(turn, references.one_step(turn, message, turn.draft.steps))


@tool(claims=lambda turn, message: bool(_RETYPING.fullmatch(message)))
def change_keyword(turn: Turn, message: str) -> None:
    found = _RETYPING.fullmatch(message)
    assert found
    type, known = TYPES[found["type"].lower()], numbered_steps(turn)
    if isinstance(turn.pending, Card) and not references.places(found["step"], len(known)):
        answers.retype(turn, type)
    elif isinstance(turn.pending, Proposal):
        answers.retype(turn, type, references.one_step(turn, found["step"], known))
    else:
        steps.retype_step(turn, references.one_step(turn, found["step"], known), type)


@tool(applies=_points_at_a_step)
def move_step(turn: Turn, message: str) -> None:
    """Move or swap steps, as in "move step 3 before step 2"."""
    answers.require_no_proposal(turn)
    count = len(turn.draft.steps)
    distance = re.search(r"(?i)\b(up|down)\b(?: by)?( \w+)?", message)
    named = references.places(message[: distance.start()] if distance else message, count)
    is_relative = distance or re.search(r"(?i)\b(?:earlier|later|higher|lower|forward|raise)\b", message)
    if len(named) < (1 if is_relative else 2):
        named.insert(
            0,
            references.one_step(turn, re.split(r"(?i)\b(?:to|before|after)\b", message)[0], turn.draft.steps),
        )
    if len(named) > 1 and re.search(
        r"(?i)\b(?:swap|switch|exchange|flip|trade|reverse|interchange)", message
    ):
        steps.swap_steps(turn, named[0], named[1])
    elif len(named) > 1:
        index, to = named[:2]
        to -= bool(re.search(r"(?i)\b(?:before|above|ahead|in front)\b", message)) and index < to
        to += bool(re.search(r"(?i)\b(?:after|below|under|behind)\b", message)) and index > to
        steps.move_step(turn, index, to)
    elif is_relative:
        places = references.times(distance[2] or "") if distance else 1
        down = re.search(r"(?i)\b(?:down|later|lower)\b", message)
        steps.move_step(
            turn, named[0], min(named[0] + places, count - 1) if down else max(named[0] - places, 0)
        )
    else:
        raise UserError(
            "I cannot tell where that step should go.", "Say it like this: move step 3 before step 2."
        )


@tool(applies=lambda turn, reading: reading.words[:3] != ("the", "background", "is") or reading.is_marked)
def add_background(turn: Turn, step: str = "", text: str = "") -> None:
    """Move a step to the background that all scenarios share, or add a new step there."""
    draft = turn.draft
    if text and not re.fullmatch(
        r"(?i)(?:the |that |this )?(?:\w+ )?(?:steps?|givens?|one|it|that)(?: \d+)?", text
    ):
        steps.request(turn, text, "background")
    elif re.search(r"(?i)\bgivens\b|\bgiven steps\b", words := f"{step} {text}") and draft.steps:
        steps.move_to_background(
            turn, *(index for index, each in enumerate(draft.steps) if each.type == "given")
        )
    elif named := references.steps_named(turn, words, draft.steps):
        steps.move_to_background(turn, *named)
    elif re.search(r"(?i)\b(?:it|that|this)\b", words):
        steps.move_to_background(turn, references.one_step(turn, words, draft.steps))
    else:
        turn.ask("What should be set up before every scenario?", "add_background")


@tool(
    applies=lambda turn, reading: bool(turn.draft.background) and "background" in reading.words,
    for_model=False,
)
def remove_background(turn: Turn, message: str) -> None:
    if named := references.places(message, len(turn.draft.background)):
        steps.remove_step(turn, named[0], "background")
    else:
        turn.apply(turn.draft.changed(background=()), "removed the background")
