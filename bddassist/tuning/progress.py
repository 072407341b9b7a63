"""Progress on standard error, for work that takes minutes."""

import sys
from collections.abc import Collection
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
LAYOUT = "{l_bar}{bar}| {n}/{total} [{elapsed}, {remaining} left{postfix}]"


def shown(items: Collection[Item], title: str) -> "tqdm[Item]":
    """A log file gets a few lines a minute rather than ten a second."""
    return tqdm(items, title, bar_format=LAYOUT, mininterval=0.1 if sys.stderr.isatty() else 15)
