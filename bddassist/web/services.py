"""What all the tabs of one server share: the open projects and the language model."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import RLock, Thread

from bddassist.agent.conversation import Conversation
from bddassist.llm.loader import ModelLoader
from bddassist.web import APP_FOLDER
from bddassist.workspace import Workspace
from step_index.errors import UserError
from step_index.folders import data_folder


class OpenProject:
    """A workspace whose index and matcher are got ready while the person reads the page."""

    def __init__(self, root: Path) -> None:
        self.progress = (0, 0)
        self.error: UserError | None = None
        self.workspace = Workspace(root, lambda done, total: setattr(self, "progress", (done, total)))
        self.warming = Thread(target=self._warm_up, daemon=True)
        self.warming.start()

    def _warm_up(self) -> None:
        try:
            Conversation(self.workspace).warm_up()
            import_module("pandas")  # the first grid would wait for it
        except UserError as error:
            self.error = error


_lock = RLock()
_projects: dict[Path, OpenProject] = {}
_default: list[OpenProject | None] = []
_loader: list[ModelLoader] = []


def model_loader() -> ModelLoader:
    with _lock:
        if not _loader:
            _loader.append(ModelLoader(os.environ.get("BDDASSIST_LLM", "auto")))
        return _loader[0]


def default_project() -> OpenProject | None:
    """For a new tab: the one last opened, else the one in which the app was started."""
    with _lock:
        if not _default:
            _default.append(None)
            root = Path(os.environ.get("BDDASSIST_PROJECT", "")).resolve()
            if root != APP_FOLDER.resolve():  # our checkout has features only as test data
                with suppress(UserError):
                    open_project(root)
        return _default[0]


def open_project(folder: Path) -> OpenProject:
    root = folder.expanduser().resolve()
    with _lock:
        if root not in _projects:
            _projects[root] = OpenProject(root)
        _default[:] = [_projects[root]]
        with suppress(OSError):  # only a convenience
            _last_project_file().write_bytes(os.fsencode(root))
        return _projects[root]


def last_project() -> Path | None:
    file = _last_project_file()
    root = Path(os.fsdecode(file.read_bytes())) if file.exists() else None
    return root if root and root.is_absolute() and root.is_dir() else None


def _last_project_file() -> Path:
    return data_folder() / "last-project"
