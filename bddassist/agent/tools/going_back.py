"""Undo, redo, rewind and discard."""

import re

from rapidfuzz import fuzz

from bddassist.agent import references
from bddassist.agent.operations import history
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.errors import UserError


@tool()
def undo(turn: Turn, message: str = "") -> None:
    """Take back the last change."""
    history.take_back(turn, references.times(message))


@tool()
def redo(turn: Turn, message: str = "") -> None:
    """Bring back what was undone."""
    state = turn.state
    was_removed = state.past and state.past[-1].change.startswith(("removed", "discarded"))
    if was_removed and not state.future and re.search(r"(?i)back|restore|reinstate", message):
        history.undo(turn)
    else:
        history.redo(turn, references.times(message))


@tool(for_model=False)
def rewind(turn: Turn, message: str, text: str = "") -> None:
    past = turn.state.past
    is_before = bool(re.search(r"(?i)\b(?:before|since|from|start|beginning)\b", message))
    versions = [version.work for version in past] + [turn.state.work]
    own = [index for index, work in enumerate(versions) if work.serial == turn.state.work.serial]
    if places := references.places(message, len(turn.draft.steps)):
        size = places[0] + (not is_before)
        targets = [index for index in own if len(versions[index].draft.steps) == size]
    else:
        likeness = [
            (fuzz.partial_token_set_ratio(_topic(text), v.change.lower()), i) for i, v in enumerate(past)
        ]
        targets = [index + (not is_before) for score, index in sorted(likeness)[-1:] if score >= 80]
    if not targets or targets[-1] == len(past):
        raise UserError("I cannot tell which earlier point you mean.", "Say “go back to step 2”, or “undo”.")
    history.undo(turn, len(past) - targets[-1])


def _topic(text: str) -> str:
    return re.sub(r"\b(?:i|we|you|the|a|an|it|added|step|was|is)\b", "", text.lower())


@tool()
def discard(turn: Turn) -> None:
    """Throw the whole draft away and start over."""
    history.discard(turn)
