"""Lays out a request and a definition as the reader's input. Training and matching share this.

    [CLS] put three mugs in the cart [SEP] I add [count: 2] [item: cups | plates] to the basket (add) [SEP]

For each slot the reader points at words of the request, at one of the slot's options, or at [CLS] for none.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, utils
from tokenizers import Tokenizer

from bddassist.matching.request import Request, Span
from bddassist.matching.slots import Expectation
from step_index.search.entry import Entry
from step_index.search.wording import plain

CLS, SEP = 1, 2
MOST_REQUEST_TOKENS, MOST_STEP_TOKENS = 96, 150
MOST_CHOICES, MOST_SEEN = 8, 4
SEEN_CHARACTERS = 24
ENDS_OF_LONG_VALUE = 4  # tokens kept at each end: the middle of a URL says nothing about the step


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    spans: list[Span]
    words: list[str]  # lower case; empty for punctuation

    def only(self, kept: Sequence[int]) -> "Tokens":
        return Tokens(
            [self.ids[i] for i in kept], [self.spans[i] for i in kept], [self.words[i] for i in kept]
        )

    def at(self, character: int) -> int:
        """The index of the token that holds the character, or of the last one."""
        return next((i for i, (_, end) in enumerate(self.spans) if end > character), len(self.ids) - 1)


@dataclass(frozen=True)
class Pair:
    ids: list[int]
    marks: list[int]  # 0 request, 2 step; plus 1 where the other side has the same word
    slots: list[int]  # the position of each slot's bracket
    options: list[dict[int, str]]  # for each slot, the values that may be pointed at, by position


def tokenise(tokenizer: Tokenizer, text: str) -> Tokens:
    encoding = tokenizer.encode(text, add_special_tokens=False)
    spans = [(min(start + text[start:end].startswith(" "), end), end) for start, end in encoding.offsets]
    words = [word.lower() if (word := text[start:end]).isalnum() else "" for start, end in spans]
    return Tokens(encoding.ids, spans, words)


def request_tokens(tokenizer: Tokenizer, request: Request) -> Tokens:
    tokens = tokenise(tokenizer, request.mended)
    tokens.spans[:] = [
        (request.place_in_text(start), request.place_in_text(end)) for start, end in tokens.spans
    ]
    dropped: set[int] = set()
    for start, end in (*request.quoted, *(run.span() for run in re.finditer(r"\S{40,}", request.text))):
        inside = [i for i, span in enumerate(tokens.spans) if start <= span[0] < end]
        dropped.update(inside[ENDS_OF_LONG_VALUE + 2 : -ENDS_OF_LONG_VALUE])
    return tokens.only([i for i in range(len(tokens.ids)) if i not in dropped][:MOST_REQUEST_TOKENS])


def lay_out(
    tokenizer: Tokenizer, request: Request, asked: Tokens, entry: Entry, expected: Sequence[Expectation]
) -> Pair:
    text = ""
    brackets = [0] * len(expected)
    options: list[dict[int, str]] = [{} for _ in expected]
    for part in entry.definition.pattern.parts:
        if isinstance(part, str):
            text += part
            continue
        brackets[part] = len(text)
        text += f"[ {plain(expected[part].slot.name)}"
        for count, value in enumerate(_shown_values(expected[part], request)):
            text += " | " if count else ": "
            if expected[part].slot.choices or (len(value) <= SEEN_CHARACTERS and not expected[part].numeric):
                options[part][len(text)] = value
            text += value.strip()[:SEEN_CHARACTERS]
        text += "]"
    whole = tokenise(tokenizer, f"{text} ({entry.hints})" if entry.hints else text)
    step = whole.only(range(len(whole.ids))[:MOST_STEP_TOKENS])
    shared = set(asked.words) & set(step.words) - {""}
    offset = len(asked.ids) + 2
    return Pair(
        [CLS, *asked.ids, SEP, *step.ids, SEP],
        [0, *(word in shared for word in asked.words), 0, *(2 + (word in shared) for word in step.words), 2],
        [offset + step.at(bracket) for bracket in brackets],
        [{offset + step.at(place): value for place, value in slot.items()} for slot in options],
    )


def alone(asked: Tokens) -> Pair:
    """The request beside no step, which is how its type is read."""
    return Pair([CLS, *asked.ids, SEP], [0] * (len(asked.ids) + 2), [], [])


def batch(pairs: Sequence[Pair]) -> dict[str, NDArray[np.int64]]:
    """The network's inputs: all tokens end to end, with the indexes that lay them out in rows."""
    lengths = np.array([len(pair.ids) for pair in pairs])
    filled = np.arange(lengths.max()) < lengths[:, None]
    grid = np.where(filled, filled.cumsum().reshape(filled.shape) - 1, -1)
    most_slots = max(1, *(len(pair.slots) for pair in pairs))
    slots = np.array([pair.slots + [0] * (most_slots - len(pair.slots)) for pair in pairs])
    inputs = {
        "tokens": np.concatenate([pair.ids for pair in pairs]),
        "marks": np.concatenate([pair.marks for pair in pairs]),
        "grid": grid,
        "places": np.flatnonzero(filled),
        "slots": grid[:, :1] + slots,
    }
    return {name: array.astype(np.int64) for name, array in inputs.items()}


def _shown_values(expected: Expectation, request: Request) -> list[str]:
    """The choices, or a few past values; those that the request nearly names come first."""
    choices = expected.slot.choices
    if len(choices) in range(1, MOST_CHOICES + 1):
        return list(choices)
    if expected.numeric and not choices:
        return list(expected.seen[:1])
    known = choices or dict.fromkeys([*expected.opposites, *expected.seen[:200]])
    text = utils.default_process(request.text)

    def nearness(value: str) -> float:
        words = utils.default_process(value.rpartition(".")[2] or value)  # LEFT, of Alignment.LEFT
        return (
            fuzz.partial_ratio(words, text, score_cutoff=80)
            if len(words) > 3
            else 100 * (words in text.split())
        )

    values = sorted((value for value in known if value.strip()), key=nearness, reverse=True)
    if choices:
        return values[:MOST_CHOICES]
    shown = values[:1]
    for value in values[1:MOST_SEEN]:
        if sum(map(len, shown)) + len(value) <= SEEN_CHARACTERS + 8:
            shown.append(value)
    return shown
