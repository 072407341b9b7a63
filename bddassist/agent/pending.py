"""The one thing that waits for the person: a card, a proposal, a confirmation or a question."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bddassist.agent.events import Call
from bddassist.matching.results import Status
from bddassist.scenarios.draft import Draft, Section
from bddassist.scenarios.parts import Frozen, Step
from step_index.model import StepType


class Blank(Frozen):
    """One value of an offered step, as a labelled field."""

    label: str
    text: str | None
    note: str = ""  # how it differs from the person's words
    doubtful: bool = False  # the person should look at it
    choices: tuple[str, ...] = ()  # if any, the only values allowed
    seen: tuple[str, ...] = ()  # values that the project's scenarios use here
    needed: bool = False


class Offer(Frozen):
    """One of the project's steps, filled in."""

    definition: str  # its id
    type: StepType
    text: str
    blanks: tuple[Blank, ...] = ()
    probability: float = 1.0
    caution: str = ""  # why it may not do what it says
    doc: str = ""
    takes_table: bool = False
    table_columns: tuple[str, ...] = ()
    takes_doc_string: bool = False

    @property
    def missing(self) -> tuple[int, ...]:
        return tuple(index for index, blank in enumerate(self.blanks) if blank.needed)

    @property
    def status(self) -> Status:
        """Once the person has chosen this step, only its values can be in doubt."""
        return "ask" if any(blank.needed or blank.doubtful for blank in self.blanks) else "ready"


class Line(Frozen):
    """One requested step. `offers[0]` is on show and the rest are its alternatives.

    With status `missing` the project lacks the step: `wish` holds the person's words, and all the
    offers are merely the nearest steps.
    """

    wish: Step  # as asked for, with any table or doc string
    status: Status
    offers: tuple[Offer, ...] = ()
    mended: bool = False  # the person picked an alternative or edited a value, which is worth learning
    amended: bool = False  # the person changed their mind, so `wish` no longer says what they want

    @property
    def offer(self) -> Offer | None:
        return None if self.status == "missing" else self.offers[0]

    @property
    def alternatives(self) -> tuple[Offer, ...]:
        return self.offers if self.status == "missing" else self.offers[1:]

    @property
    def missing(self) -> tuple[int, ...]:
        return self.offer.missing if self.offer else ()

    @property
    def step(self) -> Step:
        return self.wish.changed(type=self.offer.type).worded(self.offer.text) if self.offer else self.wish


class Card(Frozen):
    """One step, to confirm."""

    kind: Literal["card"] = "card"
    line: Line
    section: Section = "steps"
    at: int | None = None  # where it goes; None: where it belongs
    replaces: bool = False  # it takes the place of the step at `at`


class Heading(Frozen):
    """Starts a scenario, or the background, at a line of a proposal."""

    line: int
    outline: Draft  # titles, tags and examples, without steps
    section: Section = "steps"


class Proposal(Frozen):
    """Several steps, or several scenarios, under one confirmation. Lines count through them all."""

    kind: Literal["proposal"] = "proposal"
    lines: tuple[Line, ...]
    headings: tuple[Heading, ...] = ()
    section: Section = "steps"  # where in the draft the lines under no heading go


class Confirmation(Frozen):
    """Something that writes to the project or runs its code. See `confirming`."""

    kind: Literal["confirmation"] = "confirmation"
    action: str  # "save", "run", ...
    question: str
    button: str
    diff: str = ""
    notes: tuple[str, ...] = ()
    payload: dict[str, Any] = Field(default_factory=dict)


class Question(Frozen):
    """The next message answers it, unless it is plainly something else. The question is in the transcript."""

    kind: Literal["question"] = "question"
    call: Call
    argument: str  # the argument of `call` that the answer fills


Pending = Annotated[Card | Proposal | Confirmation | Question, Field(discriminator="kind")]
