"""A chat in the plain form that every model's template takes."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


def as_turns(messages: Sequence[BaseMessage], write: Callable[[AIMessage], str]) -> list[Turn]:
    """Only the three roles that every template knows, and never the same one twice running."""

    def turn(message: BaseMessage) -> Turn:
        match message:
            case SystemMessage():
                return Turn("system", message.text)
            case AIMessage():
                return Turn("assistant", write(message))
            case ToolMessage():
                return Turn("user", f"Result: {message.text}")
            case _:
                return Turn("user", message.text)

    runs = groupby(map(turn, messages), key=lambda turn: turn.role)
    return [Turn(role, "\n\n".join(turn.text for turn in run)) for role, run in runs]
