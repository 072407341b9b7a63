"""One open project, with its index and matcher, kept current as its files change."""

import hashlib
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from step_index.folders import cache_folder
from step_index.project import Project, read_project

if TYPE_CHECKING:
    from bddassist.matching.matcher import Matcher
    from step_index.search.encoder import Encoder
    from step_index.search.index import Progress, StepIndex

WEIGHTS = Path(__file__).parent / "matching" / "weights"


class Workspace:
    """The index and the matcher load on first use, so that what needs neither starts at once."""

    def __init__(self, root: Path, progress: "Progress | None" = None) -> None:
        self.project: Project = read_project(root)
        self.progress = progress
        self._index: StepIndex | None = None
        self._matcher: Matcher | None = None
        self._lock = threading.RLock()

    def refresh(self) -> None:
        with self._lock:
            project = self.project.refreshed()
            if project is not self.project:
                self.project, self._index, self._matcher = project, None, None

    @property
    def encoder(self) -> "Encoder":
        return _encoder()

    @property
    def index(self) -> "StepIndex":
        from step_index.search.entry import Entry
        from step_index.search.index import StepIndex

        with self._lock:
            if self._index is None:
                project, encoder = self.project, _encoder()
                definitions = (*project.definitions, *project.unloaded)
                entries = [Entry(d, project.usages(d), project.values_seen(d)) for d in definitions]
                key = hashlib.sha256(
                    f"{project.root.resolve()!r} {encoder.fingerprint}".encode()
                ).hexdigest()[:24]
                self._index = StepIndex(entries, encoder, cache_folder() / f"index-{key}.npz", self.progress)
            return self._index

    @property
    def matcher(self) -> "Matcher":
        from bddassist.matching.matcher import Matcher

        with self._lock:
            if self._matcher is None:
                self._matcher = Matcher(self.project, self.index, WEIGHTS)
            return self._matcher


@cache
def _encoder() -> "Encoder":
    from step_index.search.encoder import Encoder

    return Encoder(WEIGHTS / "encoder")
