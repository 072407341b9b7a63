"""Which states are like which: by their definition, their words, and what scenarios do in them."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from bddassist.coverage.model import Graph, Term
from bddassist.coverage.vocabulary import content_words, stem

NEIGHBOURS = 12
CHUNK = 500  # rows compared at once, which bounds the memory
Key = TypeVar("Key")


def like_states(graph: Graph) -> Iterator[tuple[Term, list[tuple[Term, float]]]]:
    """For each state, the likest of those that written scenarios go on from, with a likeness from 0 to 1."""
    states = list(graph.states)
    moves: defaultdict[Term, set[Hashable]] = defaultdict(set)
    for edge in graph.written.edges:
        moves[edge.source] |= {edge.action.family or edge.target.family, (edge.action, edge.target)}
    aspects = [
        [{state.family or state.id} for state in states],
        [set(map(stem, content_words(state.label))) for state in states],
        [{use.walk.feature.file for use in graph.uses(state)} for state in states],
        [moves.get(state, set()) for state in states],
    ]
    vectors = [_weighted(aspect) for aspect in aspects]
    goes_on = np.array([state in moves for state in states])
    for start in range(0, len(states), CHUNK):
        rows = slice(start, start + CHUNK)
        likeness = sum((each[rows] @ each.T).toarray() for each in vectors) / len(vectors) * goes_on
        for index, row in enumerate(likeness, start):
            row[index] = 0
            near = np.flatnonzero(row)
            best = near[np.argsort(-row[near], kind="stable")[:NEIGHBOURS]]
            yield states[index], [(states[other], float(row[other])) for other in best]


def shares(counts: Mapping[Key, float]) -> dict[Key, float]:
    total = sum(counts.values())
    return {key: count / total for key, count in counts.items()}


def _weighted(sets: list[set[Hashable]] | list[set[str]]) -> csr_array:
    """Unit vectors in which a rare item counts for more."""
    counts = Counter[Hashable](item for items in sets for item in items)
    columns = {item: column for column, item in enumerate(sorted(counts, key=repr))}
    cells = [
        (row, columns[i], math.log(1 + len(sets) / counts[i]))
        for row, items in enumerate(sets)
        for i in items
    ]
    rows, places, weights = np.array(sorted(cells)).reshape(-1, 3).T
    lengths = np.sqrt(np.bincount(rows.astype(int), weights**2, len(sets)))
    weights = weights / lengths[rows.astype(int)]
    return csr_array((weights, (rows.astype(int), places.astype(int))), shape=(len(sets), len(columns)))
