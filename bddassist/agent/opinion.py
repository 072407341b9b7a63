"""The language model's second opinion on unsure steps, fetched while the quick answer is on show."""

import atexit
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from bddassist.agent import guide
from bddassist.agent.offers import line_of
from bddassist.agent.operations.answers import waiting_lines
from bddassist.agent.pending import Card, Line, Proposal
from bddassist.agent.turn import Turn
from bddassist.llm.limits import limited
from step_index.errors import UserError

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel

SECONDS = 60.0
CALIBRATION_SECONDS = 1800.0
PATIENCE = 1.0  # seconds: enough to read a weight that an earlier calibration has stored


class Errand:
    """Work with the model on a thread of its own, which can be stopped."""

    def __init__(self, work: Callable[[], object], seconds: float) -> None:
        self.stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work, seconds), daemon=True)
        atexit.register(self._end)  # llama.cpp must not be at work while Python shuts down
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive() and not self.stop.is_set()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _run(self, work: Callable[[], object], seconds: float) -> None:
        # The quick answer stands. A model that has failed says so through its loader.
        with suppress(UserError), limited(seconds, self.stop):
            work()
        atexit.unregister(self._end)

    def _end(self) -> None:
        self.stop.set()
        self.wait()


_weights: dict[str, float] = {}  # by the model's identity
_calibrations: dict[str, Errand] = {}
_lock = threading.Lock()


def weight_of(model: "LanguageModel", patience: float = 0) -> float:
    """What the model's opinion counts for: nothing until its calibration, which this starts, has ended."""
    from bddassist.matching.consulting import Consultant

    def calibrate() -> None:
        _weights[model.identity] = Consultant.calibrated(model).weight

    with _lock:
        errand = _calibrations.get(model.identity)
        if errand is None or not (errand.is_running or model.identity in _weights):
            _calibrations[model.identity] = Errand(calibrate, CALIBRATION_SECONDS)
        else:
            patience = 0
    _calibrations[model.identity].wait(patience)
    return _weights.get(model.identity, 0)


def is_wanted(turn: Turn) -> bool:
    return any(line in turn.unsure for line in waiting_lines(turn))


def reviewed(turn: Turn, lines: tuple[Line, ...], model: "LanguageModel") -> tuple[Line, ...]:
    """Changes nothing in the chat. A line whose step the model would leave as it is stays the same."""
    from bddassist.matching.consulting import Consultant

    adviser = turn.workspace.adviser(model)
    consultant = Consultant(adviser, weight_of(adviser, PATIENCE))

    def review(line: Line) -> Line:
        match = turn.workspace.matcher.second_opinion(line.wish.text, turn.unsure[line], consultant)
        new = line_of(turn, line.wish, match)
        return line if (new.step, new.status) == (line.step, line.status) else new

    return tuple(review(line) if line in turn.unsure else line for line in lines)


def revise(turn: Turn, lines: tuple[Line, ...]) -> None:
    pending = turn.pending
    assert isinstance(pending, Card | Proposal)
    revised = pending.changed(line=lines[0]) if isinstance(pending, Card) else pending.changed(lines=lines)
    turn.wait_for(revised)
    turn.say(f"I asked the language model too, and have changed my answer. {guide.question_about(revised)}")
