"""Help, courtesies, and what is said when nothing else fits."""

import re

from bddassist.agent import glossary, guide
from bddassist.agent.operations import answers, looking_up, steps
from bddassist.agent.routing.readings import is_question
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn, button


@tool(looks_up=True)
def show_help(turn: Turn, message: str = "") -> None:
    """Explain what the assistant can do."""
    answer, term = glossary.help_about(message), re.search(r"(?i)^what(?:[’']s| is) an? ([^?]+)", message)
    if term and answer == glossary.HELP:  # a word of the product's, not of ours
        looking_up.find_steps(turn, term[1], None)
    else:
        turn.say(answer)


@tool(for_model=False, looks_up=True)
def thanks(turn: Turn, message: str) -> None:
    if re.search(r"(?i)\b(?:hello|hi|hey|morning|afternoon|evening|how)\b", message):
        turn.say(f"Hello! {guide.what_next(turn.draft)}")
    else:
        unsaved = " The scenario is not saved to the project yet, but I will keep the draft."
        turn.say(f"My pleasure.{unsaved * turn.state.work.is_unsaved}")


@tool(for_model=False, looks_up=True)
def show_choices(turn: Turn) -> None:
    if answers.waiting_lines(turn):
        looking_up.show_choices(turn)
    else:
        looking_up.suggest_next(turn)


@tool()
def not_understood(turn: Turn, message: str) -> None:
    as_a_step = button("Take it as a step", "add_steps", text=message)
    asks = is_question(message) or message.endswith("?")
    if not re.search(r"\w", message):
        turn.say(glossary.HELP)
    elif asks and (near := looking_up.steps_about(turn, message, looking_up.CLOSE)):
        turn.say("I cannot answer that, but these steps come near it.", options=[*near, as_a_step])
    elif asks or len(message.split()) < 2:
        options = [as_a_step, button("What can I say?", "show_help")]
        turn.say("I did not understand that. Could you put it another way?", options=options)
    else:
        steps.request(turn, message)
