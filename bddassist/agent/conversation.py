"""One person's chat about one project: all that the page and the terminal need."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from bddassist.agent import guide, opinion
from bddassist.agent.events import Call, Entry, Option, Said, Trouble
from bddassist.agent.offers import undefined_steps
from bddassist.agent.operations.answers import waiting_lines
from bddassist.agent.pending import Pending, Question
from bddassist.agent.store import Chat, read_chat
from bddassist.agent.toolbox import use
from bddassist.agent.turn import Turn
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.saving import default_file
from bddassist.scenarios.writing import to_gherkin
from bddassist.workspace import Workspace
from step_index.errors import UserError

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel

Arguments = ParamSpec("Arguments")
LONGEST_MESSAGE = 100_000
OVERTAKEN = "This chat has moved on somewhere else, so we go on in a copy. Both are in your list of chats."


class Conversation:
    """Acting blocks until it is done, and stores the outcome. Reading and `cancel` are for any thread."""

    def __init__(
        self,
        workspace: Workspace,
        model: "Callable[[], LanguageModel | None]" = lambda: None,
        chat_id: str | None = None,
        owner: str = "",
    ) -> None:
        root = workspace.project.root
        self._model = model
        self._acting = threading.Lock()
        self._consultation: opinion.Errand | None = None
        self._turn = Turn(workspace, read_chat(root, chat_id, owner) if chat_id else Chat(root, owner=owner))
        if not chat_id:
            self._turn.say(guide.GREETING)

    @property
    def id(self) -> str:
        return self._turn.chat.id

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(self._turn.chat.entries)

    @property
    def pending(self) -> Pending | None:
        return self._turn.pending

    @property
    def draft(self) -> Draft:
        return self._turn.draft

    @property
    def others(self) -> tuple[Draft, ...]:
        return self._turn.state.work.others

    @property
    def gherkin(self) -> str:
        return to_gherkin(self.draft, self._turn.project)

    @property
    def file_name(self) -> str:
        return PurePosixPath(default_file(self._turn.project, self.draft)).name

    @property
    def undefined(self) -> frozenset[int]:
        return undefined_steps(self._turn)

    @property
    def can_undo(self) -> bool:
        return bool(self._turn.state.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._turn.state.future)

    @property
    def activity(self) -> str:
        return self._turn.activity

    @property
    def consulting(self) -> bool:
        """The language model is looking at the steps that wait, and may yet replace them."""
        return self._consultation is not None and self._consultation.is_running

    def wait_for_opinion(self) -> None:
        if self._consultation:
            self._consultation.wait()

    def suggestions(self) -> tuple[Option, ...]:
        return guide.suggestions(self._turn)

    def send(self, text: str) -> tuple[Entry, ...]:
        return self.do(self._hear, text.replace("\r\n", "\n").strip(" \n\ufeff")) if text.strip() else ()

    def follow(self, call: Call) -> tuple[Entry, ...]:
        return self.send(call.arguments["text"]) if call.tool == "send" else self.do(use, call)

    def do(
        self,
        operation: Callable[Concatenate[Turn, Arguments], None],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> tuple[Entry, ...]:
        """Returns the new entries."""
        from bddassist.agent import tools  # noqa: F401  (fills the toolbox; too slow for the first page)

        with self._acting:
            self.cancel()
            turn = self._turn = Turn(self._turn.workspace, self._turn.chat)
            before, asked = len(turn.chat.entries), turn.pending
            try:
                turn.workspace.refresh()
                operation(turn, *arguments, **keywords)
                failed = isinstance(turn.chat.entries[-1].event, Trouble)
                if isinstance(asked, Question) and turn.pending is asked and not failed:
                    turn.wait_for(None)  # a question is asked once
            except UserError as error:
                turn.report(error)
            self._store_or_report()
            if opinion.is_wanted(turn) and (model := self._model()):
                self._consultation = opinion.Errand(lambda: self._consult(turn, model), opinion.SECONDS)
            return self.entries[before:]

    def cancel(self) -> None:
        self._turn.cancel.set()
        if self._consultation:
            self._consultation.stop.set()

    def refresh(self) -> None:
        """Takes up what has been stored for this chat from elsewhere."""
        with self._acting:
            chat = self._turn.chat
            if chat.revision:
                self._turn.chat = read_chat(chat.root, chat.id, chat.owner)

    def warm_up(self) -> None:
        """Loads all that the first message needs. Worth doing on a thread while the person types."""
        from bddassist.agent import loop

        loop.warm_up(self._turn)
        if model := self._model():
            opinion.weight_of(self._turn.workspace.adviser(model))

    def _consult(self, turn: Turn, model: "LanguageModel") -> None:
        lines = waiting_lines(turn)
        reviewed = opinion.reviewed(turn, lines, model)
        with self._acting:
            if reviewed != lines == waiting_lines(turn) and not turn.cancel.is_set():
                opinion.revise(turn, reviewed)
                self._store_or_report()

    def _hear(self, turn: Turn, text: str) -> None:
        from bddassist.agent import loop  # LangChain takes over a second to import

        if len(text) > LONGEST_MESSAGE:
            raise UserError(
                f"That message has more than {LONGEST_MESSAGE:,} characters.",
                "Send one scenario at a time, or upload the table.",
            )
        turn.emit(Said(text=text))
        with suppress(UserError):  # with a full disk the chat goes on, and says so when the turn ends
            self._store()  # what follows may take long, and the words must outlive a crash
        loop.respond(turn, text, self._model())

    def _store_or_report(self) -> None:
        try:
            self._store()
        except UserError as error:
            self._turn.report(error)

    def _store(self) -> None:
        if not self._turn.chat.write():
            self._turn.say(OVERTAKEN, tone="warning")
            self._turn.chat.write()
