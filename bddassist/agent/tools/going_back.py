"""Undo, redo, rewind and discard."""

import re

from rapidfuzz import fuzz

from bddassist.agent import references
from bddassist.agent.operations import history
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.errors import UserError


@tool(
    """undo | undo that | undo it | undo the last change | undo my last action | undo the last step
    undo twice | ctrl z | undo the last 2 changes | undo what you just did | take that back | take it back
    I take that back | revert | revert that | revert the last edit | reverse that | roll back | roll that back
    go back | go back one | step back | back up one step | back | put it back | put it back the way it was
    change it back | restore the previous version | scratch that | strike that | oops | whoops, undo
    oops, that was a mistake | I didn't mean to do that | back that out | cancel the last change
    cancel my last edit | I shouldn't have added that | that last change was wrong | unwind that
    go back a step | one step back | back one | undo last | undo the previous step | undo that last one
    undo my last addition | undo the edit | reverse the last change | reverse what you just did | retract that
    take back the last step | take back what I just said | revert the previous change | rewind one step
    rewind that | roll it back | backtrack | unadd that | oops, take that back | wait, undo that
    that was a mistake | as you were | return to the previous state"""
)
def undo(turn: Turn, message: str = "") -> None:
    """Take back the last change."""
    history.take_back(turn, references.times(message))


@tool(
    """redo | redo that | redo it | redo the last change | redo twice | redo 2 changes | ctrl y
    do it again after all | undo the undo | reapply that | reapply the change | restore what I undid
    bring it back | bring that step back | put back what I just undid | go forward | go forward again
    I want it back after all | reinstate it | cancel the undo"""
)
def redo(turn: Turn, message: str = "") -> None:
    """Bring back what was undone."""
    state = turn.state
    was_removed = state.past and state.past[-1].change.startswith(("removed", "discarded"))
    if was_removed and not state.future and re.search(r"(?i)back|restore|reinstate", message):
        history.undo(turn)
    else:
        history.redo(turn, references.times(message))


@tool(
    """rewind to step 2 | go back to step 2 | rewind to before step 2 | roll back to the second step
    return to step 2 | take me back to just after step 2 | undo everything after step 2
    start again from step 2 | revert to step 2 | rewind to before … | go back to before … | rewind to when …
    go back to the point where … | undo everything since … | roll back to before I …
    return to how it was before … | rewind | rewind to the start | go back to the beginning""",
    for_model=False,
)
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


@tool(
    """discard | discard the draft | discard this scenario | discard everything | throw it all away
    throw this draft away | start over | start again | start from scratch | begin again | let's start afresh
    clear the draft | clear everything | clear | reset | reset the scenario | wipe it | wipe the slate clean
    scrap this scenario | scrap the whole thing | delete the draft | delete everything | remove all the steps
    abandon this scenario | bin the draft | trash it all | forget this scenario | forget the whole thing
    get rid of the whole draft | drop this scenario | erase it all | I don't want this scenario any more
    give up on this one | close it without saving | discard my changes | scrap everything | scrap it all
    throw everything away | chuck the whole thing | ditch this draft | drop everything
    cancel the whole scenario | clean slate | start afresh | restart | delete this scenario
    never mind the whole scenario | forget all of it | empty the draft"""
)
def discard(turn: Turn) -> None:
    """Throw the whole draft away and start over."""
    history.discard(turn)
