"""Where things are kept outside the project."""

import os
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


def _made(folder: str | Path) -> Path:
    path = Path(folder)
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
