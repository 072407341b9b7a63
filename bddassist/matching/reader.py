"""Reads a request beside each of a few definitions: how well it fits, and which words fill which slot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from scipy.special import softmax
from tokenizers import Tokenizer

from bddassist.matching.filling import Fill, fill, odds
from bddassist.matching.layout import MOST_REQUEST_TOKENS, alone, batch, lay_out, request_tokens
from bddassist.matching.request import Request, Span
from bddassist.matching.restating import as_written, restates, takes_own_words
from bddassist.matching.slots import Expectation, expectations
from bddassist.matching.spelling import Speller
from bddassist.matching.values import worded
from step_index.model import STEP_TYPES, StepType
from step_index.patterns import Pattern
from step_index.search.encoder import open_network
from step_index.search.entry import Entry
from step_index.search.index import Hit
from step_index.search.wording import words

RESTATING = 50  # times the odds


@dataclass(frozen=True)
class Reading:
    hit: Hit
    relevance: float  # log odds
    expected: tuple[Expectation, ...]
    fills: tuple[Fill, ...]
    assignments: Sequence[tuple[Fill, ...]]  # all that were considered, best first

    @property
    def entry(self) -> Entry:
        return self.hit.entry

    @property
    def spans(self) -> list[Span]:
        return [one.span for one in self.fills if one.span]


class Reader:
    def __init__(self, folder: Path) -> None:
        self._network = open_network(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # Ranking, a line in use and a lesson each ask this of the same request.
        self.likely_types = lru_cache(maxsize=1)(self._likely_types)

    def speller_for(self, entries: Sequence[Entry]) -> Speller:
        return Speller((word for entry in entries for word in words(entry.document)), self._english)

    @cached_property
    def _english(self) -> list[str]:
        return [token[1:].lower() for token in self._tokenizer.get_vocab() if token.startswith("▁")]

    def _likely_types(self, request: Request) -> dict[StepType, float]:
        *_, logits = self._network.run(None, batch([alone(request_tokens(self._tokenizer, request))]))
        return dict(zip(STEP_TYPES, softmax(logits[0]).tolist(), strict=True))

    def read(self, request: Request, hits: Sequence[Hit]) -> list[Reading]:
        if not hits:
            return []
        asked = request_tokens(self._tokenizer, request)
        slots = [expectations(hit.entry) for hit in hits]
        pairs = [
            lay_out(self._tokenizer, request, asked, h.entry, s) for h, s in zip(hits, slots, strict=True)
        ]
        relevances, all_pointers, _ = self._network.run(None, batch(pairs))
        readings = []
        for hit, expected, pair, relevance, pointers in zip(
            hits, slots, pairs, relevances, all_pointers, strict=True
        ):
            pattern = hit.definition.pattern
            if fills := as_written(request, pattern):
                assignments = [fills]
            else:
                assignments = fill(request, asked, pair, expected, pointers)
                fills = _best(request, pattern, assignments)
                unread = len(asked.ids) == MOST_REQUEST_TOKENS  # the rest may belong to a value
                if unread or takes_own_words(request, pattern, fills):
                    fills = tuple(replace(one, value=replace(one.value, doubtful=True)) for one in fills)
            readings.append(Reading(hit, float(relevance), expected, fills, assignments))
        return readings


def _best(request: Request, pattern: Pattern, assignments: Sequence[tuple[Fill, ...]]) -> tuple[Fill, ...]:
    """The likeliest that binds. If it lacks or infers a value, one that explains every word counts more."""
    binding = (fills for fills in assignments if worded(pattern, [one.value.text for one in fills]))
    best = next(binding, assignments[0])
    if any(one.span is None for one in best):
        near = (fills for fills in assignments if odds(fills) * RESTATING > odds(best))
        return next((fills for fills in near if restates(request, pattern, fills)), best)
    return best
