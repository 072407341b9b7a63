"""Questions, answered from the project's own steps and from the draft."""

import re

from bddassist.agent import references
from bddassist.agent.operations import answers, looking_up
from bddassist.agent.pending import Card
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.model import StepType

_ASKS_FOR: dict[StepType, str] = {
    "then": r"check|verif|assert|expect|\bthens?\b",
    "given": r"set ?up|precondition|\bgivens?\b",
    "when": r"\bactions?\b|\bwhens?\b",
}


@tool(
    applies=lambda turn, reading: (
        reading.words[0] != "search" or bool({"step", "steps"}.intersection(reading.words))
    ),
    looks_up=True,
)
def find_steps(turn: Turn, topic: str = "", step: str = "") -> None:
    """Answer a question about which steps the project has on a topic."""
    type = next((type for type, asking in _ASKS_FOR.items() if re.search(asking, step, re.IGNORECASE)), None)
    looking_up.find_steps(turn, topic, type)


@tool(looks_up=True)
def suggest_next(turn: Turn) -> None:
    """Suggest the likely next steps."""
    looking_up.suggest_next(turn)


@tool(
    applies=lambda turn, reading: bool(turn.draft.steps or answers.waiting_lines(turn)),
    for_model=False,
    looks_up=True,
)
def explain_step(turn: Turn, message: str) -> None:
    steps = references.numbered_steps(turn)
    if isinstance(turn.pending, Card) and not (steps and references.steps_named(turn, message, steps)):
        looking_up.explain_step(turn, turn.pending.line.step)
    else:
        looking_up.explain_step(turn, steps[references.one_step(turn, message, steps)])


@tool(for_model=False, looks_up=True)
def show_status(turn: Turn) -> None:
    looking_up.show_status(turn)
