"""Questions, answered from the project's own steps."""

import re

from bddassist.agent import guide
from bddassist.agent.events import Option
from bddassist.agent.operations import steps
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn, button
from step_index.model import Definition, StepType

MOST_STEPS = 8
RELEVANT = 0.6  # of the best score
LEAST_SCORE = 0.2
_ASKS_FOR: dict[StepType, str] = {
    "then": r"check|verif|assert|expect|\bthens?\b",
    "given": r"set ?up|precondition|\bgivens?\b",
    "when": r"\bactions?\b|\bwhens?\b",
}
HELP = """Say what should happen, in your own words, and I will find the step for it. You can also say:
• “no, make that 6”, “change step 2 to …”, “remove the last step”, “undo”
• “new scenario: …”, “call it …”, “tag it @smoke”, “open the scenario …”
• “make this an outline”, “add an example with …”, or paste a table, a story or Gherkin
• “what can I check about …?”, “what could come next?”
• “run it”, “why did it fail?”, “save as …”"""


@tool(
    """what can I check about … | what can I verify about … | what can I say about … | what can I do with …
    steps about … | what can I set up for … | which steps mention … | which steps are there for …
    what steps deal with … | steps for … | is there a step for … | is there a step that …
    do we have any steps about … | are there checks for … | anything about … | search for steps about …
    find a step for … | find steps with … | look up steps on … | show me the steps related to …
    list the steps involving … | how do I check … | how can I say that … | how would I test … | can I check …
    what assertions exist for … | what do you know about … | what is available regarding …
    tell me about the … steps | show the … steps | what actions are there for … | which givens concern …
    search … | what are my options for … | what steps are there? | list all available steps
    which steps can I use? | what can I check? | what can I test here? | show me the step library
    what actions are available? | list the given steps | which checks does the project have?
    which steps talk about … | what checks are there on … | what can I assert about …
    what can I test about … | any steps for … | got any steps on … | do you have a step for …
    is there a way to check … | is there anything for … | what steps exist for … | show steps about …
    steps with … | find steps about … | what can happen with … | how do I set up … | how do I say …""",
    applies=lambda turn, reading: (
        reading.words[0] != "search" or bool({"step", "steps"}.intersection(reading.words))
    ),
    looks_up=True,
)
def find_steps(turn: Turn, topic: str = "", step: str = "") -> None:
    """Answer a question about which steps the project has on a topic."""
    type = next((type for type, asking in _ASKS_FOR.items() if re.search(asking, step, re.IGNORECASE)), None)
    if topic:
        hits = turn.workspace.index.search(topic, MOST_STEPS * 4)
        hits = [hit for hit in hits if hit.score >= max(hits[0].score * RELEVANT, LEAST_SCORE)]
        found = [hit.definition for hit in hits]
    else:
        found = sorted(turn.project.definitions, key=lambda each: -len(turn.project.usages(each)))
    typed = [each for each in found if type and (each.type or each.written_as) in (type, None)]
    shown = (typed or found)[:MOST_STEPS]
    if not shown:
        turn.say(f"I found no step about “{topic}”. Try another word for it.")
    else:
        text = (
            f"The project has these for “{topic}”."
            if topic
            else "These are the steps that the project uses most."
        )
        turn.say(f"{text} Pick one to use it.", options=map(_offer, shown))


def _offer(definition: Definition) -> Option:
    keyword = (definition.type or definition.written_as or "").capitalize()
    label = f"{keyword} {definition.pattern.sentence}".strip()
    return button(label, "offer_step", definition.doc.partition("\n")[0], definition=definition.id)


@tool(
    """what next? | what's next? | what now? | what could come next? | what usually comes after this?
    suggest a step | suggest the next step | any suggestions? | give me some ideas | what should I add?
    what would you add now? | hint | I'm stuck | I don't know what to write | how do other scenarios continue?
    recommend a next step | what is missing here?""",
    looks_up=True,
)
def suggest_next(turn: Turn) -> None:
    """Suggest the likely next steps."""
    options = guide.likely_steps(turn)
    turn.say("Other scenarios go on like this." if options else guide.what_next(turn.draft), options=options)


@tool(
    """help | help me | I need help | what can you do? | how does this work? | how do I use this?
    what can I say? | what commands are there? | who are you? | instructions | how do I start?
    show me how it works | I'm new here | how do I save? | how do I undo something? | how do I add an example?
    what are you for? | explain how to use you"""
)
def show_help(turn: Turn) -> None:
    """Explain what the assistant can do."""
    turn.say(HELP)


@tool(
    """thanks | thank you | thanks a lot | cheers | many thanks | much appreciated | well done | good job
    that was helpful | hello | hi | hey there | good morning | good afternoon | how are you? | bye | goodbye
    see you | quit | exit""",
    for_model=False,
)
def thanks(turn: Turn, message: str) -> None:
    if re.search(r"(?i)\b(?:hello|hi|hey|morning|afternoon|evening|how)\b", message):
        turn.say(f"Hello! {guide.what_next(turn.draft)}")
    else:
        unsaved = " The scenario is not saved to the project yet, but I will keep the draft."
        turn.say(f"My pleasure.{unsaved * turn.state.work.is_unsaved}")


@tool()
def not_understood(turn: Turn, message: str) -> None:
    if message.endswith("?") or len(message.split()) < 2:
        options = [
            button("Take it as a step", "add_steps", text=message),
            button("What can I say?", "show_help"),
        ]
        turn.say("I did not understand that. Could you put it another way?", options=options)
    else:
        steps.request(turn, message)
