"""Help, courtesies, and what is said when nothing else fits."""

import re

from bddassist.agent import glossary, guide
from bddassist.agent.operations import answers, looking_up, steps
from bddassist.agent.routing.readings import is_question
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn, button


@tool(
    """help | help me | I need help | what can you do? | how does this work? | how do I use this?
    what can I say? | what commands are there? | who are you? | instructions | how do I start?
    show me how it works | I'm new here | how do I save? | how do I undo something? | how do I add an example?
    what are you for? | explain how to use you | I'm lost | I don't understand | what do you mean?
    what is a background? | what is an outline? | what's a scenario outline for? | what are tags?
    what is a rule? | what does given mean? | what is the difference between when and then?
    what is a doc string? | what is a feature? | what is gherkin? | explain outlines | help with tables
    can I use a table? | can I import a spreadsheet? | how do tags work? | how do I run it?
    how do I remove a step? | how can I change a step? | how do I rename the scenario?
    how do I open an existing scenario? | how do I make an outline? | is it possible to reorder steps?
    hm | hmm | huh | um | er | eh | what?""",
    looks_up=True,
)
def show_help(turn: Turn, message: str = "") -> None:
    """Explain what the assistant can do."""
    answer, term = glossary.help_about(message), re.search(r"(?i)^what(?:[’']s| is) an? ([^?]+)", message)
    if term and answer == glossary.HELP:  # a word of the product's, not of ours
        looking_up.find_steps(turn, term[1], None)
    else:
        turn.say(answer)


@tool(
    """thanks | thank you | thanks a lot | cheers | many thanks | much appreciated | well done | good job
    that was helpful | hello | hi | hey there | good morning | good afternoon | how are you? | bye | goodbye
    see you | quit | exit""",
    for_model=False,
    looks_up=True,
)
def thanks(turn: Turn, message: str) -> None:
    if re.search(r"(?i)\b(?:hello|hi|hey|morning|afternoon|evening|how)\b", message):
        turn.say(f"Hello! {guide.what_next(turn.draft)}")
    else:
        unsaved = " The scenario is not saved to the project yet, but I will keep the draft."
        turn.say(f"My pleasure.{unsaved * turn.state.work.is_unsaved}")


@tool(
    """I don't know | I'm not sure | not sure | no idea | dunno | hard to say | I can't tell | no clue
    which one should I pick? | what are the other options? | any alternatives? | what else is there?
    show me other options | is there anything else? | what are my choices? | which values are allowed?
    what can I put there? | what values can it take? | whatever | you choose | it doesn't matter""",
    applies=lambda turn, reading: bool(answers.waiting_lines(turn)),
    for_model=False,
    looks_up=True,
)
def show_choices(turn: Turn) -> None:
    looking_up.show_choices(turn)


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
