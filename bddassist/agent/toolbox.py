"""How a tool is declared. The ways in which people ask for each are in routing/phrasings.toml."""

import inspect
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bddassist.agent.events import Call
from bddassist.agent.routing.readings import Reading
from bddassist.agent.turn import Turn
from step_index.errors import UserError

Function = TypeVar("Function", bound=Callable[..., None])
PHRASINGS = tomllib.loads((Path(__file__).parent / "routing" / "phrasings.toml").read_text("utf-8"))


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
    *,
    applies: Callable[[Turn, Reading], bool] = lambda turn, reading: True,
    claims: Callable[[Turn, str], bool] = lambda turn, message: False,
    for_model: bool = True,
    looks_up: bool = False,
) -> Callable[[Function], Function]:
    """Registers `function(turn, **arguments)`, whose docstring is what the language model is told.

    applies: whether it makes sense just now, and for these words.
    claims: recognises a message by its form alone, as a pasted table is.
    looks_up: it changes nothing, so the language model may go on from its result.
    """

    def register(function: Function) -> Function:
        name = function.__name__
        phrasings = tuple(filter(None, map(str.strip, re.split(r"[|\n]", PHRASINGS.get(name, "")))))
        TOOLS[name] = Tool(function, phrasings, applies, claims, for_model and bool(phrasings), looks_up)
        return function

    return register


def use(turn: Turn, call: Call) -> None:
    chosen = TOOLS.get(call.tool)
    if chosen is None or (turn.by_model and not chosen.for_model):
        raise UserError("I did not understand that.", "Try other words, or say “help”.")
    chosen.function(turn, **call.arguments)
