"""What happens in a chat. Interfaces draw these as plain text and decide nothing."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bddassist.running.results import Run
from bddassist.scenarios.parts import Frozen


class Call(Frozen):
    """A tool with its arguments."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class Option(Frozen):
    """One line of a list. With a `call` it is a button, for `Conversation.follow`."""

    label: str
    detail: str = ""
    call: Call | None = None


class Said(Frozen):
    kind: Literal["said"] = "said"
    text: str


class Reply(Frozen):
    kind: Literal["reply"] = "reply"
    text: str
    code: str = ""  # Gherkin or a command, for a fixed-width block
    options: tuple[Option, ...] = ()
    tone: Literal["plain", "success", "warning"] = "plain"


class Trouble(Frozen):
    kind: Literal["trouble"] = "trouble"
    cause: str
    remedy: str


class Ran(Frozen):
    kind: Literal["ran"] = "ran"
    run: Run


Event = Annotated[Said | Reply | Trouble | Ran, Field(discriminator="kind")]


class Entry(Frozen):
    id: int  # stable within its chat
    event: Event
    rewindable: bool = False  # the draft changed here, and `history.rewind` can bring that draft back
