"""Going back and forward. Saved files are never touched."""

from bddassist.agent import guide
from bddassist.agent.events import Work
from bddassist.agent.operations import answers
from bddassist.agent.pending import Question
from bddassist.agent.state import Version
from bddassist.agent.turn import Turn
from bddassist.scenarios.draft import Draft
from step_index.errors import UserError


def undo(turn: Turn, times: int = 1) -> None:
    if not turn.state.past:
        turn.say("There is nothing to undo.")
    for _ in range(min(times, len(turn.state.past))):
        *past, version = turn.state.past
        turn.update(past=past, future=(*turn.state.future, version.changed(work=turn.state.work)))
        _restore(turn, version, "Undone")


def take_back(turn: Turn, times: int = 1) -> None:
    """A typed "undo" means the last thing said, which may not have reached the draft yet."""
    if times == 1 and turn.pending and not isinstance(turn.pending, Question):
        answers.decline(turn)
    else:
        undo(turn, times)


def redo(turn: Turn, times: int = 1) -> None:
    if not turn.state.future:
        turn.say("There is nothing to redo.")
    for _ in range(min(times, len(turn.state.future))):
        *future, version = turn.state.future
        turn.update(future=future, past=(*turn.state.past, version.changed(work=turn.state.work)))
        _restore(turn, version, "Redone")


def rewind(turn: Turn, entry_id: int) -> None:
    """Brings back the draft as it was at that entry. The transcript stays, and this too can be undone."""
    work = turn.chat.entries[entry_id].work if 0 <= entry_id < len(turn.chat.entries) else None
    if work is None:
        raise UserError("The scenario did not change at that point.", "Pick a message that changed it.")
    turn.wait_for(None)
    turn.change_work(_since_saved(turn, work), "gone back to an earlier point")
    turn.say(f"The scenario is as it was then, with {guide.count(len(turn.draft.steps), 'step')}.")


def discard(turn: Turn) -> None:
    turn.replace_work([Draft()], "discarded the draft")
    turn.say("I have discarded the draft; “undo” brings it back. What would you like to test?")


def _since_saved(turn: Turn, work: Work) -> Work:
    if saved := turn.state.saved.get(work.serial):
        return work.changed(drafts=[old.saved_as(new) for old, new in zip(work.drafts, saved, strict=True)])
    return work


def _restore(turn: Turn, version: Version, done: str) -> None:
    turn.wait_for(None)
    turn.show_work(_since_saved(turn, version.work))
    turn.say(f"{done}: {version.change}.")
