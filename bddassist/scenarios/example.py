"""The racing game that a first start offers."""

import shutil
from pathlib import Path

from step_index.errors import UserError

_PACKAGE = Path(__file__).parent.parent
# In the wheel the example travels inside the package; in a checkout it lies beside it.
EXAMPLE = (_PACKAGE if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent) / "examples" / "racing"


def copy_example(destination: Path) -> Path:
    try:
        return shutil.copytree(EXAMPLE, destination, ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        raise UserError(
            f"The example could not be copied to {destination}: {error.strerror or error}.",
            "Choose a folder that does not exist yet, in a place where you may write.",
        ) from error


def things_to_try(root: Path) -> tuple[str, ...]:
    """The requests that a project suggests to newcomers."""
    file = root / "things-to-try.txt"
    lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
    return tuple(line.strip() for line in lines if line.strip())
