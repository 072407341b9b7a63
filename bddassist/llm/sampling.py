"""Picks each next token: the likeliest one that the grammar allows."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import llama_cpp
import numpy as np
from numpy.typing import NDArray

Logits = NDArray[np.float32]
CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])  # llama_token_data


@contextmanager
def greedy(
    vocabulary: llama_cpp.llama_vocab_p, rules: str, given: Sequence[int]
) -> Iterator[Callable[[Logits], int]]:
    """A function from logits to the next token, for an answer that starts with the `given` tokens."""
    if not rules:
        yield lambda logits: int(logits.argmax())
        return
    grammar = llama_cpp.llama_sampler_init_grammar(vocabulary, rules.encode(), b"root")
    if not grammar:  # using it would kill the process
        raise ValueError(f"llama.cpp rejects this grammar:\n{rules}")

    def best_allowed(tokens: NDArray[np.intp], logits: Logits) -> int | None:
        candidates = np.zeros(len(tokens), CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        array = llama_cpp.llama_token_data_array(
            candidates.ctypes.data_as(llama_cpp.llama_token_data_p), len(tokens), -1, False
        )
        llama_cpp.llama_sampler_apply(grammar, ctypes.byref(array))
        best = candidates[candidates["logit"].argmax()]
        return int(best["id"]) if np.isfinite(best["logit"]) else None

    def take_best(logits: Logits) -> int:
        # Filtering the whole vocabulary is slow, and the favourite is usually allowed.
        token = best_allowed(np.array([logits.argmax()]), logits)
        if token is None:
            token = best_allowed(np.arange(len(logits)), logits)
        if token is None:
            raise RuntimeError("no token can continue its answer")
        llama_cpp.llama_sampler_accept(grammar, token)
        return token

    try:
        for token in given:
            llama_cpp.llama_sampler_accept(grammar, token)
        yield take_best
    finally:
        llama_cpp.llama_sampler_free(grammar)
