"""Bounds all the model's work within a block of code, by time and by the person's Cancel."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from threading import Event, Lock

from step_index.errors import UserError

DEFAULT_SECONDS = 120.0


class Interrupted(UserError):
    """The model was stopped before it had answered."""


# A context variable reaches the threads on which LangGraph calls the model.
_limit: ContextVar[tuple[float, Event | None]] = ContextVar("limit")


@contextmanager
def limited(seconds: float, cancel: Event | None = None) -> Iterator[None]:
    token = _limit.set((time.monotonic() + seconds, cancel))
    try:
        yield
    finally:
        _limit.reset(token)


def check_limit() -> None:
    deadline, cancel = _limit.get()
    if cancel and cancel.is_set():
        raise Interrupted("The language model was stopped.", "Go on whenever you like.")
    if time.monotonic() > deadline:
        raise Interrupted("The language model took too long.", "Try again, in fewer and plainer words.")


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """One call of the model. Waiting for someone else's turn counts against the limit too."""
    with nullcontext() if _limit.get(None) else limited(DEFAULT_SECONDS):
        while not lock.acquire(timeout=0.05):
            check_limit()
        try:
            yield
        finally:
            lock.release()
