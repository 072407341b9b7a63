"""Gets the chosen model ready in the background, and says how far it is."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Literal

from bddassist.llm import hub
from step_index.errors import UserError

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel

State = Literal["off", "unavailable", "absent", "downloading", "loading", "ready", "failed"]
NO_LLAMA_CPP = UserError(
    "llama.cpp is not installed, so no language model can run.",
    "Install it with: pip install llama-cpp-python (this needs a C++ compiler).",
)


@dataclass(frozen=True)
class Status:
    state: State
    name: str = ""
    message: str = ""
    done: int = 0  # bytes downloaded
    total: int = 0


class _Paused(Exception):
    pass


def source_of(choice: str) -> Path | hub.HubModel | None:
    """What a value of `--llm` names."""
    if choice == "off":
        return None
    if choice == "auto":
        return hub.DEFAULT
    path = Path(choice).expanduser()
    if path.is_file():
        return path.resolve()
    if model := hub.HubModel.named(choice):
        return model
    raise UserError(
        f"There is no model file {choice}.",
        "Name a GGUF file, a hub model (OWNER/REPOSITORY or OWNER/REPOSITORY/FILE.gguf), auto or off.",
    )


class ModelLoader:
    def __init__(self, choice: str) -> None:
        self.model: LanguageModel | None = None
        self.status = Status("off")
        self._source = source_of(choice)
        self._asked_for = choice != "auto"
        self._error: UserError | None = None
        self._pause = Event()
        self._starting = Lock()
        self._worker: Thread | None = None
        if self._source is None:
            return
        if not find_spec("llama_cpp"):
            self._error, self.status = NO_LLAMA_CPP, Status("unavailable", message=str(NO_LLAMA_CPP))
        elif self._asked_for or self._file():
            self.download()
        else:
            self.status = Status("absent", self._name)

    def download(self) -> None:
        """Downloads what is still missing of the model, then loads it."""
        with self._starting:
            if self.model or (self._worker and self._worker.is_alive()):
                return
            self._pause.clear()
            self._error, self.status = None, Status("loading" if self._file() else "downloading", self._name)
            self._worker = Thread(target=self._get_ready, daemon=True)
            self._worker.start()

    def pause(self) -> None:
        self._pause.set()

    def wait(self) -> "LanguageModel | None":
        """The model once it is ready. Only one that was asked for by name is missed enough to raise."""
        if self._worker:
            self._worker.join()
        if self._error and self._asked_for:
            raise self._error
        return self.model

    @property
    def _name(self) -> str:
        if self._source == hub.DEFAULT:
            return hub.DEFAULT_NAME
        if isinstance(self._source, hub.HubModel):
            return Path(self._source.file).stem or self._source.repository
        return self._source.stem if self._source else ""

    def _file(self) -> Path | None:
        return self._source.downloaded() if isinstance(self._source, hub.HubModel) else self._source

    def _get_ready(self) -> None:
        try:
            assert self._source
            path = (
                self._source.download(self._report)
                if isinstance(self._source, hub.HubModel)
                else self._source
            )
            self.status = Status("loading", self._name)
            self.model = _load(path)
            self.status = Status("ready", self._name)
        except _Paused:
            self.status = Status("absent", self._name, done=self.status.done, total=self.status.total)
        except UserError as error:
            self._error, self.status = error, Status("failed", self._name, str(error))

    def _report(self, done: int, total: int) -> None:
        self.status = Status("downloading", self._name, done=done, total=total)
        if self._pause.is_set():
            raise _Paused


def _load(path: Path) -> "LanguageModel":
    try:
        from bddassist.llm.llama import LlamaModel
    except (OSError, RuntimeError) as error:  # its shared library is missing, or was built for another system
        raise UserError(f"llama.cpp does not start: {error}.", "Install llama-cpp-python again.") from error
    return LlamaModel.load(path)
