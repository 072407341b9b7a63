"""Listing and forgetting what the matcher has learned."""

from rapidfuzz import fuzz

from bddassist.agent import references
from bddassist.agent.confirming import ask_first, on_confirmation
from bddassist.agent.operations import lessons
from bddassist.agent.routing.readings import Reading
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn


@tool(for_model=False, looks_up=True)
def list_lessons(turn: Turn) -> None:
    lessons.list_lessons(turn)


def _speaks_of_learning(turn: Turn, reading: Reading) -> bool:
    return any(
        stem in word for word in reading.words for stem in ("lear", "lesson", "taught", "correction", "memor")
    )


@tool(applies=_speaks_of_learning, for_model=False)
def forget(turn: Turn, message: str, text: str = "") -> None:
    """Forgetting cannot be undone, so it is confirmed."""
    known = list(turn.workspace.matcher.lessons.all())
    if text:
        known = [
            each
            for each in known
            if fuzz.partial_ratio(text.lower(), f"{each.request} {each.step}".lower()) > 85
        ]
    elif places := references.places(message, len(known)):
        known = [known[place] for place in places if 0 <= place < len(known)]
    if known:
        notes = [f"“{each.request}” means “{each.step}”" for each in known]
        ask_first(
            turn, "forget", "Shall I forget this?", "Forget", notes=notes, ids=[each.id for each in known]
        )
    else:
        turn.say("I have learned nothing like that.")


@on_confirmation("forget")
def _forget_all(turn: Turn, ids: list[int]) -> None:
    for lesson_id in ids:
        lessons.forget(turn, lesson_id)


@tool()
def forget_lesson(turn: Turn, lesson_id: int) -> None:
    lessons.forget(turn, lesson_id)
