"""Questions, answered from the project's own steps and from the draft."""

import re

from bddassist.agent import guide, references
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
    looking_up.find_steps(turn, topic, type)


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
    """what does step 2 do? | what does the last step mean? | what is step 2? | explain step 2
    explain the second step | what does that step do? | what does this step check? | what does it do?
    what does that mean? | tell me about step 2 | what is the last step for? | what is that step about?
    describe step 2 | how does this step work? | what does the when step do? | what does line 2 say?
    where else is this step used? | who uses step 2? | what does the … step do? | explain the … step""",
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


@tool(
    """is it saved? | is this saved? | did you save it? | have I saved this? | has it been saved yet?
    did that get saved? | where was it saved? | where did you put it? | which file is it in?
    where will it be saved? | what is the file called? | are there unsaved changes? | status
    what is it called? | what's the name of this scenario? | what is the title? | what tags does it have?
    how many steps are there? | which scenario is this? | which scenario am I editing?""",
    for_model=False,
    looks_up=True,
)
def show_status(turn: Turn) -> None:
    looking_up.show_status(turn)
