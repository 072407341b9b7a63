"""TF-IDF over letter triples, which forgives typos and word endings."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from step_index.search.wording import words


class LexicalIndex:
    def __init__(self, documents: Sequence[str]) -> None:
        vocabulary: dict[str, int] = {}
        self._triples: dict[str, int] = {}
        by_word = _incidence([set(words(document)) for document in documents], vocabulary)
        counts = (by_word @ _incidence([_triples(word) for word in vocabulary], self._triples)).sqrt()
        self._rarity = np.log((len(documents) + 2) / (1 + (counts > 0).sum(axis=0)))
        weights = counts.multiply(self._rarity)
        lengths = np.sqrt(weights.power(2).sum(axis=1)) + 1e-9
        self._weights = weights.multiply(1 / lengths[:, None]).tocsc()

    def scores(self, text: str) -> NDArray[np.float64]:
        """The cosine of `text` and each document, over the triples that the documents know."""
        counts = Counter(
            self._triples[t] for word in set(words(text)) for t in _triples(word) if t in self._triples
        )
        columns = np.array(list(counts), int)
        query = np.sqrt(list(counts.values())) * self._rarity[columns]
        scores: NDArray[np.float64] = self._weights[:, columns] @ (query / (np.linalg.norm(query) + 1e-9))
        return scores


def _triples(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[i : i + 3] for i in range(len(word))]


def _incidence(rows: Sequence[Iterable[str]], columns: dict[str, int]) -> csr_array:
    """Counts each row's items. New items are numbered in `columns`."""
    cells = [(i, columns.setdefault(item, len(columns))) for i, row in enumerate(rows) for item in row]
    places = np.array(cells, int).reshape(-1, 2).T
    return csr_array((np.ones(len(cells)), tuple(places)), shape=(len(rows), len(columns)))
