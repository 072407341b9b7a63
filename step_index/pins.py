"""The version of a runner that a project's own files ask for, where its environment cannot be asked."""

import re
from pathlib import Path
from typing import NamedTuple

from step_index.files import Files

_HOLDERS = (".lock", ".txt", ".toml", ".cfg", ".ini", "setup.py")  # a lock file is the most exact


class Pin(NamedTuple):
    file: Path
    version: tuple[int, ...]
    excluded: bool  # only versions below it are allowed

    def is_before(self, version: tuple[int, ...]) -> bool:
        return self.version <= version if self.excluded else self.version < version


def numbers_of(version: str) -> tuple[int, int, int]:
    major, minor, patch, *_ = map(int, [*re.findall(r"\d{1,9}", version), 0, 0, 0])
    return major, minor, patch


def pin_of(files: Files, package: str) -> Pin | None:
    """The first requirement that fixes a version or sets an upper limit."""
    requirement = re.compile(
        rf"""^[^#\n]*?(?<![\w-]){package.replace("-", "[-_]")}
             (?: "\s+version\ =\ "                                       # a lock file
               | [ ="]*(?:>=?\ *[\d.]+,\ *)?(?:[=~<]=|(?P<below><))\ *   # pip
               | \ =\ "[~^]? )                                           # Poetry
             (?P<version>\d[\d.]*)""".encode(),
        re.MULTILINE | re.VERBOSE | re.IGNORECASE,
    )
    for path in (path for ending in _HOLDERS for path in files.ending(ending)):
        if found := files.parsed(path, requirement, requirement.search, glance=True):
            return Pin(path, numbers_of(found["version"].decode()), bool(found["below"]))
    return None
