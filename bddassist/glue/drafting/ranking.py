"""Weighs the evidence: how likely each call is, and how well a whole body is expected to match."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bddassist.glue.code.codebase import CONTEXT_NAMES
from bddassist.glue.code.snippet import Snippet
from bddassist.glue.drafting.evidence import Evidence
from bddassist.glue.drafting.explorer import Key, uses_of

WEIGHTS = Path(__file__).with_name("weights.json")  # fitted by benchmarks/glue_fit.py


class Ranking:
    def __init__(self, calls: Mapping[Key, float]) -> None:
        self.calls = dict(sorted(calls.items(), key=lambda item: -item[1]))
        by_name: dict[str, list[float]] = defaultdict(list)
        for key, probability in self.calls.items():
            for name in _telling(key):
                by_name[name].append(probability)
        # Calls on one object tend to come together, so further ones add less than independent ones would.
        self.names = {
            name: 1 - (1 - p[0]) * float(np.prod(1 - 0.6 * np.array(p[1:]))) for name, p in by_name.items()
        }
        self._expected = sum(self.names.values())

    def expected_f1(self, *statements: Snippet) -> float:
        """Of the names of the methods and receivers in the code, against those that the right code has."""
        names = {name for each in statements for use in uses_of(each) for name in _telling(use.key)}
        hits = sum(self.names.get(name, 0) for name in names)
        return 2 * hits / (len(names) + max(self._expected, 1))


def rank(evidence: Evidence) -> Ranking:
    chances = probabilities(evidence.features(), _weights())
    return Ranking({each.key: float(p) for each, p in zip(evidence.candidates, chances, strict=True)})


def probabilities(
    features: Mapping[str, NDArray[np.float64]], weights: Mapping[str, float]
) -> NDArray[np.float64]:
    if not features:
        return np.zeros(0)
    logits = np.sum([weights[name] * column for name, column in features.items()], axis=0) + weights["bias"]
    return np.asarray(1 / (1 + np.exp(-logits)))


def _telling(key: Key) -> set[str]:
    """Every behave step uses its context, so that says nothing for any of them."""
    return {name for name in key if name.isidentifier() and name not in CONTEXT_NAMES}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))
