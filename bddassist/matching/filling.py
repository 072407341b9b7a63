"""Turns the reader's pointers into the likeliest values that fit their slots and share no words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from bddassist.matching.layout import Pair, Tokens
from bddassist.matching.request import Request, Span, overlap, unquoted
from bddassist.matching.results import Value
from bddassist.matching.slots import Expectation
from bddassist.matching.values import read_value

ENDS_TRIED = 4
NEGLIGIBLE = 1e-4
BEAM = 12
CUTS_A_QUOTATION = 0.05  # people quote whole values


@dataclass(frozen=True)
class Fill:
    """One way to fill one slot."""

    value: Value
    span: Span | None  # the words it takes, if any
    probability: float


def fill(
    request: Request,
    asked: Tokens,
    pair: Pair,
    expected: Sequence[Expectation],
    pointers: NDArray[np.float32],
) -> list[tuple[Fill, ...]]:
    """The likeliest assignments, best first."""
    beam: list[tuple[Fill, ...]] = [()]
    for slot, options, logits in zip(expected, pair.options, pointers, strict=False):
        fills = _fills(request, asked, slot, options, logits)
        beam = [(*taken, new) for taken in beam for new in fills if not _clashes(new, taken)]
        beam = sorted(beam, key=lambda taken: -prod(one.probability for one in taken))[:BEAM]
    return beam


def _clashes(new: Fill, taken: Sequence[Fill]) -> bool:
    return any(new.span and other.span and overlap(new.span, other.span) for other in taken)


def _fills(
    request: Request,
    asked: Tokens,
    expected: Expectation,
    options: dict[int, str],
    logits: NDArray[np.float32],
) -> list[Fill]:
    """Readings that give the same value pool their probability; those that do not fit count as no value."""
    positions = [*range(len(asked.ids) + 1), *options]
    starts, ends = softmax(logits[:, positions].astype(np.float64), axis=1)
    readings = [Fill(Value(), None, starts[0] * ends[0])]
    for place, option in enumerate(options.values(), len(asked.ids) + 1):
        readings.append(_option(request, option, expected, starts[place] * ends[place]))
    for span, weight in _spans(request, asked, starts[1:], ends[1:]):
        words = request.text[slice(*span)]
        quoted = span in request.quoted or unquoted(words) != words
        value = read_value(unquoted(words), expected, request.text[span[1] :], quoted)
        readings.append(Fill(value, span, weight) if value else Fill(Value(), None, weight))
    total = sum(reading.probability for reading in readings) + 1e-12
    pooled: dict[str | None, Fill] = {}
    for reading in sorted(readings, key=lambda reading: -reading.probability):
        first = pooled.get(reading.value.text) or replace(reading, probability=0)
        pooled[reading.value.text] = replace(
            first, probability=first.probability + reading.probability / total
        )
    return [one for one in pooled.values() if one.probability > NEGLIGIBLE or one.value.text is None]


def _option(request: Request, option: str, expected: Expectation, weight: float) -> Fill:
    start = f" {request.text.lower()}".find(f" {option.strip().lower()}")
    for first, last in request.quoted:
        if request.text[first:last].lower() == option.lower():
            typed = read_value(request.text[first:last], expected, quoted=True)
            return Fill(typed or Value(option), (first, last), weight)
    if expected.slot.choices:
        return Fill(Value(option), None, weight)
    span = (start, start + len(option)) if start >= 0 else None
    as_typed = span and request.text[slice(*span)] == option
    return Fill(
        Value(option, "" if as_typed else f"“{option}” is a value this project uses here"), span, weight
    )


def _spans(
    request: Request, asked: Tokens, starts: NDArray[np.float64], ends: NDArray[np.float64]
) -> Iterator[tuple[Span, float]]:
    count, text = len(asked.ids), request.text
    for first in np.argsort(-starts[:count])[:ENDS_TRIED]:
        for last in np.argsort(-ends[:count])[:ENDS_TRIED]:
            weight = starts[first] * ends[last]
            start, end = asked.spans[first][0], asked.spans[last][1]
            if start >= end or weight < NEGLIGIBLE**2:
                continue
            while _inside_word(text, start):
                start -= 1
            while _inside_word(text, end):
                end += 1
            for opening, closing in request.quoted:
                if overlap((start, end), (opening, closing)) and not (start < opening and closing < end):
                    if opening - 1 <= start and end <= closing + 1:
                        yield (
                            (opening, closing),
                            weight * (1 - CUTS_A_QUOTATION) * ((end - start) / (closing - opening)),
                        )
                    weight *= CUTS_A_QUOTATION
            yield (start + text[start].isspace(), end), weight


def _inside_word(text: str, place: int) -> bool:
    around = text[place - 1 : place + 1] if 0 < place < len(text) else ""
    return around.isalpha() or around.isdigit()
