"""How a tool is declared: a function, and some ways in which people ask for it."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bddassist.agent.events import Call
from bddassist.agent.routing.readings import Reading
from bddassist.agent.turn import Turn
from step_index.errors import UserError

Function = TypeVar("Function", bound=Callable[..., None])


@dataclass(frozen=True)
class Tool:
    function: Callable[..., None]
    phrasings: tuple[str, ...]
    applies: Callable[[Turn, Reading], bool]
    claims: Callable[[Turn, str], bool]
    for_model: bool
    looks_up: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    def call(self, reading: Reading) -> Call:
        """`message` gets all the words, `step` all but the free text, any other parameter the free text."""
        _, *names = inspect.signature(self.function).parameters
        takes_text = any(name not in ("message", "step") for name in names)
        special = {"message": reading.message, "step": reading.lead if takes_text else reading.message}
        arguments = {name: special.get(name, reading.text) for name in names}
        return Call(tool=self.name, arguments=arguments)


TOOLS: dict[str, Tool] = {}


def tool(
    phrasings: str = "",
    *,
    applies: Callable[[Turn, Reading], bool] = lambda turn, reading: True,
    claims: Callable[[Turn, str], bool] = lambda turn, message: False,
    for_model: bool = True,
    looks_up: bool = False,
) -> Callable[[Function], Function]:
    """Registers `function(turn, **arguments)`, whose docstring is what the language model is told.

    phrasings: examples, parted by "|" or by line. Messages are compared with them by meaning. "…" stands
        for free text, "x.feature" for any file and "@tag" for any tags. Without any, only buttons call it.
    applies: whether it makes sense just now, and for these words.
    claims: recognises a message by its form alone, as a pasted table is.
    looks_up: it changes nothing, so the language model may go on from its result.
    """

    def register(function: Function) -> Function:
        examples = tuple(filter(None, map(str.strip, re.split(r"[|\n]", phrasings))))
        TOOLS[function.__name__] = Tool(
            function, examples, applies, claims, for_model and bool(examples), looks_up
        )
        return function

    return register


def use(turn: Turn, call: Call) -> None:
    chosen = TOOLS.get(call.tool)
    if chosen is None or (turn.by_model and not chosen.for_model):
        raise UserError("I did not understand that.", "Try other words, or say “help”.")
    chosen.function(turn, **call.arguments)
