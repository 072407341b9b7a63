"""Where things are kept outside the project."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Drafts, history and corrections: the user's own work."""
    return _made(os.environ.get("BDDASSIST_DATA_DIR") or platformdirs.user_data_dir("bddassist"))


def cache_folder() -> Path:
    """Indexes, keyed by content and safe to delete."""
    return _made(os.environ.get("BDDASSIST_CACHE_DIR") or platformdirs.user_cache_dir("bddassist"))


def models_folder() -> Path:
    """Downloaded models. Apart from the cache, since fetching them again needs a network."""
    return _made(
        os.environ.get("BDDASSIST_MODELS_DIR") or platformdirs.user_data_path("bddassist") / "models"
    )


def keep_in_cache(file: Path, data: bytes) -> None:
    """Whole or not at all. A full or read-only disk costs time, not results."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        whole = Path(scratch) / file.name
        whole.write_bytes(data)
        whole.replace(file)


def _made(folder: str | Path) -> Path:
    """A folder that cannot be made is a fault only for what has to write there, which then says so."""
    path = Path(folder)
    with suppress(OSError):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
