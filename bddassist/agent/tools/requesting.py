"""Asking for steps."""

import re

from bddassist.agent import references
from bddassist.agent.operations import answers, steps
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.model import StepType


@tool()
def add_steps(turn: Turn, text: str) -> None:
    """Add steps that say what is set up, what happens or what to check. Pass the person's own words."""
    steps.request(turn, text)


@tool(applies=lambda turn, reading: bool(references.numbered_steps(turn)), for_model=False)
def insert_step(turn: Turn, step: str, text: str = "") -> None:
    answers.require_no_proposal(turn)
    index = references.one_step(turn, step, turn.draft.steps)
    if text:
        steps.request(
            turn, text, at=index + bool(re.search(r"(?i)\b(?:after|below|under|between|end)\b", step))
        )
    else:
        turn.ask("What should the new step say?", "insert_step", step=step)


@tool()
def offer_step(
    turn: Turn, definition: str, type: StepType | None = None, values: tuple[str | None, ...] = ()
) -> None:
    steps.offer(turn, definition, type, values)
