"""Actions that write to the project or run its code. They are not tools: only the person's yes starts one."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from bddassist.agent.pending import Confirmation
from bddassist.agent.turn import Turn

Action = TypeVar("Action", bound=Callable[..., None])
_actions: dict[str, Callable[..., None]] = {}


def on_confirmation(name: str) -> Callable[[Action], Action]:
    """Registers `action(turn, **payload)`. Named after its tool, asking twice means yes."""

    def register(action: Action) -> Action:
        _actions[name] = action
        return action

    return register


def ask_first(
    turn: Turn,
    action: str,
    question: str,
    button: str,
    diff: str = "",
    notes: Iterable[str] = (),
    **payload: Any,
) -> None:
    """The payload is stored as JSON until the answer comes. A change to the draft withdraws the question."""
    turn.wait_for(
        Confirmation(
            action=action, question=question, button=button, diff=diff, notes=tuple(notes), payload=payload
        )
    )


def carry_out(turn: Turn, confirmation: Confirmation) -> None:
    turn.wait_for(None)
    _actions[confirmation.action](turn, **confirmation.payload)
