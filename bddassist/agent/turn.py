"""What an operation works with: the project, the chat so far, and the means to answer."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event as Signal
from typing import Any, Literal

from bddassist.agent.events import Call, Entry, Event, Option, Reply, Trouble, Work
from bddassist.agent.pending import Card, Line, Pending, Proposal, Question
from bddassist.agent.state import State, Version
from bddassist.agent.store import Chat
from bddassist.matching.results import Context, Match
from bddassist.scenarios.draft import Draft
from bddassist.workspace import Workspace
from step_index.errors import UserError
from step_index.model import StepType
from step_index.project import Project

UNDO_DEPTH = 100


@dataclass
class Turn:
    workspace: Workspace
    chat: Chat
    cancel: Signal = field(default_factory=Signal)
    activity: str = ""
    by_model: bool = False  # the language model chose what is being done, not the person
    unsure: dict[Line, Match] = field(default_factory=dict)  # what a second opinion could improve
    _unreported: bool = False  # the work has changed since the last entry
    _matches: dict[tuple[str, StepType | None, Context], Match] = field(default_factory=dict)

    @property
    def project(self) -> Project:
        return self.workspace.project

    @property
    def state(self) -> State:
        return self.chat.state

    @property
    def draft(self) -> Draft:
        return self.state.work.draft

    @property
    def pending(self) -> Pending | None:
        return self.state.pending

    @property
    def context(self) -> Context:
        draft = self.draft
        return Context(draft.story, draft.tags, tuple((step.type, step.text) for step in draft.all_steps))

    def match(self, text: str, type: StepType | None = None, context: Context | None = None) -> Match:
        """Routing and splitting ask about the same words several times in one turn."""
        if self.cancel.is_set():
            raise UserError("I have stopped.", "Go on whenever you like.")
        question = (text, type, context or self.context)
        if question not in self._matches:
            self._matches[question] = self.workspace.matcher.match(*question)
        return self._matches[question]

    def update(self, **fields: Any) -> None:
        self.chat.state = self.state.changed(**fields)

    def emit(self, event: Event) -> None:
        work = self.state.work if self._unreported else None
        self.chat.entries.append(Entry(id=len(self.chat.entries), event=event, work=work))
        self._unreported = False

    def say(
        self,
        text: str,
        *,
        code: str = "",
        options: Iterable[Option] = (),
        tone: Literal["plain", "success", "warning"] = "plain",
    ) -> None:
        self.emit(Reply(text=text, code=code, options=tuple(options), tone=tone))

    def report(self, error: UserError) -> None:
        self.emit(Trouble(cause=error.cause, remedy=error.remedy))

    def wait_for(self, pending: Pending | None) -> None:
        self.update(pending=pending)

    def ask(self, question: str, tool: str, argument: str = "text", **known: Any) -> None:
        """The answer becomes that argument of that tool."""
        self.say(question)
        self.wait_for(Question(call=Call(tool=tool, arguments=known), argument=argument))

    def change(self, draft: Draft, change: str) -> None:
        """Can be undone. `change` says what was done, as in "removed step 2"."""
        self.change_work(self.state.work.with_draft(draft), change)

    def apply(self, draft: Draft, change: str, code: str = "") -> None:
        """Makes a change and says so."""
        unchanged = draft == self.draft
        self.change(draft, change)
        self.say("It is like that already." if unchanged else f"I have {change}.", code=code)

    def begin(self, drafts: Sequence[Draft], change: str) -> None:
        """Goes on to other scenarios. Unsaved ones stay in the list of chats."""
        if self.state.work.is_unsaved:
            state = State(work=self.state.work, serials=self.state.serials)
            kept = Chat(self.chat.root, state, owner=self.chat.owner)
            Turn(self.workspace, kept).say("Here is the scenario that you had not saved.")
            kept.write()
            self.say(f"“{self.chat.title}” was not saved, so I have kept it in your list of chats.")
        self.replace_work(drafts, change)

    def replace_work(self, drafts: Sequence[Draft], change: str) -> None:
        self.update(serials=self.state.serials + 1, pending=None, last_run=None)
        self.change_work(Work(drafts=tuple(drafts), serial=self.state.serials), change)

    def change_work(self, work: Work, change: str) -> None:
        if work != self.state.work:
            past = (*self.state.past, Version(work=self.state.work, change=change))
            self.update(past=past[-UNDO_DEPTH:], future=())
            self.show_work(work)

    def show_work(self, work: Work) -> None:
        """Leaves the history alone. Whatever was waiting on the old draft is withdrawn."""
        pending = self.pending
        holds = isinstance(pending, Proposal) or (isinstance(pending, Card) and pending.at is None)
        self.update(work=work, pending=pending if holds else None)
        self._unreported = True

    @contextmanager
    def doing(self, activity: str) -> Iterator[None]:
        self.activity = activity
        try:
            yield
        finally:
            self.activity = ""


def button(label: str, tool: str, detail: str = "", **arguments: Any) -> Option:
    return Option(label=label, detail=detail, call=Call(tool=tool, arguments=arguments))
