"""A change to a project's files: shown as a diff first, then written exactly as shown or not at all."""

import difflib
import io
import os
import secrets
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from bddassist.scenarios.parts import Frozen
from step_index.errors import UserError

STAGED = ".bddassist-"
ABANDONED_SECONDS = 60
_writing = threading.Lock()  # two tabs must not both pass the check before either writes


class ChangedMeanwhile(UserError):
    """A file is no longer as it was when the change was planned."""


class FileEdit(Frozen):
    file: str  # posix, relative to the project's root
    before: str | None  # None: a new file
    after: str

    @property
    def diff(self) -> str:
        old, new = (
            [line.rstrip("\r\n") for line in split_lines(text)] for text in (self.before or "", self.after)
        )
        lines = ["--- /dev/null" if self.before is None else f"--- a/{self.file}", f"+++ b/{self.file}"]
        # `unified_diff` takes frequent lines for junk, and would show unchanged examples as changed.
        for hunk in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes():
            lines.append(f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@")
            for kind, old_start, old_end, new_start, new_end in hunk:
                lines += [(" " if kind == "equal" else "-") + line for line in old[old_start:old_end]]
                lines += ["+" + line for line in new[new_start:new_end] if kind != "equal"]
        return "".join(f"{line}\n" for line in lines)


class Change(Frozen):
    edits: tuple[FileEdit, ...] = ()

    def __init__(self, edits: tuple[FileEdit, ...] = ()) -> None:
        super().__init__(**{"edits": edits})

    def __add__(self, other: "Change") -> "Change":
        if shared := set(self.files) & set(other.files):
            raise ValueError(f"Both changes edit {shared}")
        return Change(self.edits + other.edits)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(edit.file for edit in self.edits)

    @property
    def diff(self) -> str:
        return "".join(edit.diff for edit in self.edits)

    def apply(self, root: Path) -> None:
        """Every file is checked and written out in full before the first takes its place."""
        staged: dict[Path, Path] = {}
        with _writing:
            try:
                for edit in self.edits:
                    target = inside(root, edit.file)
                    staged[target] = target.with_name(f"{STAGED}{secrets.token_hex(8)}.tmp")
                    _stage(edit.after, staged[target], target)
                for edit in self.edits:
                    # It is as `after` where a process was killed while it applied this very change.
                    if read_text(root, edit.file) not in (edit.before, edit.after):
                        raise ChangedMeanwhile(
                            f"{edit.file} has changed since this was shown, so nothing was written.",
                            "Save again to see the change against the file as it is now.",
                        )
                for target, temporary in staged.items():
                    temporary.replace(target)
            except OSError as error:
                raise UserError(
                    f"{target.name} could not be written: {error.strerror}.",
                    "Check that you may write there and that the disk has room, then try again.",
                ) from error
            finally:
                for temporary in staged.values():
                    with suppress(OSError):
                        temporary.unlink()


def inside(root: Path, file: str) -> Path:
    """The real place of a file, with links followed, which must lie in the project."""
    if not file.isprintable():
        raise UserError(f"{file!r} cannot be the name of a file.", "Use letters, digits and underscores.")
    path = Path(os.path.realpath(root / file))
    if not path.is_relative_to(root.resolve()):
        raise UserError(f"{file} lies outside the project's folder.", "Choose a file in the project.")
    return path


def read_text(root: Path, file: str) -> str | None:
    """With its line ends and any byte order mark as they are. None: there is no such file."""
    try:
        return inside(root, file).read_bytes().decode("utf-8")
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not UTF-8 text.", "Save it as UTF-8, or choose another file.") from error
    except OSError as error:
        raise UserError(f"{file} could not be read: {error.strerror}.", "Choose another file.") from error


def split_lines(text: str) -> list[str]:
    """Lines with their ends, counted as editors and parsers do; `str.splitlines` breaks at more."""
    return io.StringIO(text, newline="").readlines()


def line_end(text: str) -> str:
    """The line end that a file mostly uses."""
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _stage(text: str, temporary: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(target.parent)
    with temporary.open("xb") as stream:
        stream.write(text.encode("utf-8"))
        stream.flush()
        os.fsync(stream.fileno())
    if target.exists():
        target.open("ab").close()  # replacing would ignore that a file is read-only
        shutil.copymode(target, temporary)


def _clear_abandoned(folder: Path) -> None:
    """What a killed process had staged."""
    for file in folder.glob(f"{STAGED}*.tmp"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > ABANDONED_SECONDS:
                file.unlink()
