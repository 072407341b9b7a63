"""Scores a message against the example phrasings of every tool, by meaning and by wording.

Kernel ridge regression: near 1 for a tool's own phrasings, and near 0 for all tools when the words are like
none of them. It is fitted here and not shipped, so that a new tool or encoder needs no training.
"""

import hashlib
import io
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.sparse import csr_array

from bddassist.agent.routing.readings import GAP, cue, plain_words
from step_index.folders import cache_folder, keep_in_cache
from step_index.search.encoder import Encoder

Words = tuple[str, ...]
MEANING_SHARE = 0.75
SHARPNESS = 2.0
RIDGE = 0.1
STEM = 4
# Words of commands that, with a letter lost, are still no other word.
MUCH_TYPED = (
    "scenario",
    "feature",
    "example",
    "outline",
    "background",
    "propose",
    "remove",
    "delete",
    "change",
    "replace",
    "insert",
    "rename",
    "save",
    "undo",
)


class Intents:
    def __init__(self, phrasings: Mapping[str, Sequence[str]], encoder: Encoder) -> None:
        self.examples = sorted(
            {(plain_words(text), name) for name, texts in phrasings.items() for text in texts}
        )
        self.names = list(phrasings)
        self.words_of = {
            name: {w for text in texts for w in plain_words(text)} for name, texts in phrasings.items()
        }
        self.vocabulary = set().union(*self.words_of.values())
        self._texts = [words for words, _ in self.examples]
        gaps = {
            name: [text.partition(GAP) for text in texts if GAP in text] for name, texts in phrasings.items()
        }
        self.cues_of = {
            name: {(cue(before), bool(after)) for before, _, after in parts} for name, parts in gaps.items()
        }  # with whether any words follow the free text
        self.cues = {word for cues in self.cues_of.values() for word, _ in cues}
        self.tails = {plain_words(after) for parts in gaps.values() for _, _, after in parts} - {()}
        self._encoder = encoder
        self._shuffled = {_letters(word): word for word in sorted(self.vocabulary) if len(word) > 2}
        self._slips = {word: word for word in MUCH_TYPED} | {
            word[:lost] + word[lost + 1 :]: word for word in MUCH_TYPED for lost in range(1, len(word))
        }
        counts = Counter(feature for words in self._texts for feature in _features(words))
        self._columns = {feature: column for column, feature in enumerate(counts)}
        self._rarity = {feature: math.log(len(self._texts) / count) for feature, count in counts.items()}
        self._wordings = self._wording(self._texts)
        self._meanings, self._weights = self._fitted()

    def scores(self, texts: Sequence[Words]) -> list[dict[str, float]]:
        texts = [self.respelt(words) for words in texts]
        rows = self._kernel(self._meaning(texts), self._wording(texts), self._meanings) @ self._weights
        return [dict(zip(self.names, map(float, row), strict=True)) for row in rows]

    def respelt(self, words: Words) -> Words:
        return tuple(word if word in self.vocabulary else self._mended(word) for word in words)

    def _mended(self, word: str) -> str:
        """Swapped letters, or one lost or doubled. One wrong letter would turn "sale" into "save"."""
        single = re.sub(r"(.)\1+", r"\1", word)
        return self._shuffled.get(_letters(word)) or self._slips.get(word) or self._slips.get(single, word)

    def _fitted(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        recipe = (
            self._encoder.fingerprint,
            self.names,
            self.examples,
            MEANING_SHARE,
            SHARPNESS,
            RIDGE,
        )
        file = cache_folder() / f"intents-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}.npz"
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(file) as stored:
            return stored["meanings"], stored["weights"]
        meanings = self._meaning(self._texts)
        kernel = self._kernel(meanings, self._wordings, meanings) + RIDGE * np.eye(len(meanings))
        targets = np.equal.outer(np.array([name for _, name in self.examples]), np.array(self.names)).astype(
            float
        )
        weights = solve(kernel, targets, assume_a="pos").astype(np.float32)
        np.savez(stream := io.BytesIO(), meanings=meanings, weights=weights)
        keep_in_cache(file, stream.getvalue())
        return meanings, weights

    def _kernel(
        self, meanings: NDArray[np.float32], wordings: csr_array, known: NDArray[np.float32]
    ) -> NDArray[np.float64]:
        by_meaning = np.exp(SHARPNESS * (meanings @ known.T - 1))
        by_wording = (wordings @ self._wordings.T).toarray()
        kernel: NDArray[np.float64] = MEANING_SHARE * by_meaning + (1 - MEANING_SHARE) * by_wording
        return kernel

    def _meaning(self, texts: Sequence[Words]) -> NDArray[np.float32]:
        return self._encoder.encode([" ".join(words).replace(GAP, "X") for words in texts])

    def _wording(self, texts: Sequence[Words]) -> csr_array:
        """Unit vectors. Words that no phrasing has count in the length, which lowers every similarity."""
        values, rows, columns = [], [], []
        for row, words in enumerate(texts):
            weights = {feature: self._rarity.get(feature, 3.0) for feature in _features(words)}
            length = math.hypot(*weights.values()) or 1
            for feature in weights.keys() & self._columns.keys():
                values.append(weights[feature] / length)
                rows.append(row)
                columns.append(self._columns[feature])
        return csr_array((values, (rows, columns)), shape=(len(texts), len(self._columns)))


def _features(words: Words) -> list[str]:
    pairs = (f"{first} {second}" for first, second in pairwise(("^", *words, "$")))
    return list(dict.fromkeys([*words, *(f"{word[:STEM]}-" for word in words), *pairs]))


def _letters(word: str) -> str:
    return word[0] + "".join(sorted(word))
