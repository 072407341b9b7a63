"""A language model's opinion, weighed by what it adds to the matcher's on questions with known answers."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, TypeAdapter
from scipy.special import log_softmax, softmax

from bddassist.matching.question import SYSTEM, Question
from step_index.folders import cache_folder, keep_in_cache

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel

CALIBRATION = Path(__file__).parent / "weights" / "calibration.json"
FLOOR = 0.01  # neither side can rule an answer out
WEIGHTS = np.linspace(-1, 3, 81)
CAUTION = 0.05  # the chance that the model deserves less weight than it is given
LEAST_WEIGHT = 0.15  # below this, asking is not worth the wait


class KnownQuestion(BaseModel):
    prompt: str
    priors: list[float]
    answer: int


KNOWN_QUESTIONS = TypeAdapter(list[KnownQuestion])


class Consultant:
    def __init__(self, model: "LanguageModel", weight: float) -> None:
        self.model = model
        self.weight = weight

    @classmethod
    def calibrated(cls, model: "LanguageModel", progress: Callable[[int, int], None] | None = None) -> Self:
        """Puts the known questions to the model, unless that has been done before."""
        known = CALIBRATION.read_bytes()
        key = hashlib.sha256(f"{model.identity} {SYSTEM}".encode() + known).hexdigest()[:24]
        file = cache_folder() / f"model-weight-{key}"
        with suppress(OSError, ValueError):
            return cls(model, float(file.read_text("ascii")))
        questions, opinions = KNOWN_QUESTIONS.validate_json(known), []
        for question in questions:
            opinions.append(model.choose(SYSTEM, question.prompt, len(question.priors)))
            if progress:
                progress(len(opinions), len(questions))
        weight = earned_weight(questions, opinions)
        keep_in_cache(file, str(weight).encode())
        return cls(model, weight)

    def probabilities(self, question: Question) -> NDArray[np.float64]:
        """The probability of each answer, from the matcher's and the model's together."""
        opinion = self.model.choose(SYSTEM, question.prompt, len(question.priors))
        combined: NDArray[np.float64] = softmax(_log_odds(question.priors, opinion, self.weight))
        return combined


def earned_weight(questions: Sequence[KnownQuestion], opinions: Sequence[Sequence[float]]) -> float:
    """A low estimate of the weight that best explains the right answers; 0 if the model may be no help."""
    fits = [
        sum(
            log_softmax(_log_odds(question.priors, opinion, weight))[question.answer]
            for question, opinion in zip(questions, opinions, strict=True)
        )
        for weight in WEIGHTS
    ]
    weight = round(float(WEIGHTS[np.searchsorted(softmax(fits).cumsum(), CAUTION)]), 2)
    return weight if weight >= LEAST_WEIGHT else 0.0


def _log_odds(priors: Sequence[float], opinion: Sequence[float], weight: float) -> NDArray[np.float64]:
    return np.log(np.add(priors, FLOOR)) + weight * np.log(np.add(opinion, FLOOR))
