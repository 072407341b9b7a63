"""What the language model is told. All but the last message is fixed, so that its reading can be cached."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolCall

from bddassist.agent import guide
from bddassist.agent.events import Entry, Reply, Trouble
from bddassist.agent.operations.answers import waiting_lines
from bddassist.agent.turn import Turn

SYSTEM = (
    "You help a tester write a Gherkin scenario. Call the one tool that does what their message asks. "
    "Copy titles, steps and values from the message; never make any up. "
    "A message that tells what happens in the product under test is a step to add."
)
LONGEST_MESSAGE = 1500
LAST_STEPS = 12

_SHOWN: tuple[tuple[str, str, dict[str, str]], ...] = (
    ("a guest books two rooms", "add_steps", {"text": "a guest books two rooms"}),
    ("this can go into rooms.feature", "save", {"file": "rooms.feature"}),
    ("the third line is pointless", "remove_step", {"step": "3"}),
    ("got anything on late checkout?", "find_steps", {"topic": "late checkout"}),
    ("let me see whether that holds up", "run", {}),
    ("on to another one, Double booking", "new_scenario", {"title": "Double booking"}),
    ("I regret that last edit", "undo", {}),
)
EXAMPLES: list[AnyMessage] = [
    message
    for number, (said, name, arguments) in enumerate(_SHOWN)
    for message in (
        HumanMessage(f"Message: {said}"),
        AIMessage("", tool_calls=[ToolCall(name=name, args=dict(arguments), id=f"example{number}")]),
    )
]


def situation(turn: Turn, message: str) -> str:
    lines = [f"{number}. {guide.sentence(step)}" for number, step in enumerate(turn.draft.steps, 1)][
        -LAST_STEPS:
    ]
    lines += [f"Proposed: {guide.sentence(line.step)}" for line in waiting_lines(turn)[:LAST_STEPS]]
    return "\n".join([*["Scenario so far:"] * bool(lines), *lines, f"Message: {message[:LONGEST_MESSAGE]}"])


def result(entries: Sequence[Entry]) -> str:
    lines = []
    for entry in entries:
        if isinstance(entry.event, Reply):
            lines += [entry.event.text, *(option.label for option in entry.event.options)]
        elif isinstance(entry.event, Trouble):
            lines.append(entry.event.cause)
    return "\n".join(lines) or "Done."
