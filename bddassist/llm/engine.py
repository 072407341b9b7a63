"""Drives llama.cpp token by token: one caller at a time, interruptible, and reading no prefix twice."""

import ctypes
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import llama_cpp
import numpy as np

from bddassist.llm.fingerprint import fingerprint
from bddassist.llm.limits import check_limit, holding
from bddassist.llm.prompts import ChatTemplate
from bddassist.llm.sampling import Logits, greedy
from bddassist.llm.turns import Turn
from bddassist.llm.weights import CONTEXT_TOKENS, open_model
from step_index.errors import UserError

PARKED_PROMPTS = 3  # each holds 128 kB a token with an 8B model


class Job(NamedTuple):
    """Prompts of one job start alike, and are read by the same weights."""

    system: str
    adapter: str


class Engine:
    def __init__(self, path: Path) -> None:
        self._llama = open_model(path)
        self.template = ChatTemplate(self._llama)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._lock = Lock()
        weakref.finalize(self, _close, self._llama, self._lock)
        self._job = Job("", "")
        self._adapters: dict[str, Any] = {}
        self._parked: dict[Job, tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}
        self.tokens_read = 0

    def add_adapter(self, path: Path) -> str:
        """Loads a LoRA adapter, and returns the name by which a call asks for it."""
        name = fingerprint(path) if path.is_file() else ""
        if name not in self._adapters:
            with holding(self._lock):
                adapter = llama_cpp.llama_adapter_lora_init(self._llama.model, str(path).encode())
            if not adapter:
                raise UserError(
                    f"The adapter {path} could not be loaded: it is damaged, or was made for another model.",
                    "Train it again.",
                )
            self._adapters[name] = adapter
        return name

    def generate(
        self,
        turns: Sequence[Turn],
        max_tokens: int,
        stop: Sequence[str] = (),
        rules: str = "",
        opening: str = "",
        adapter: str = "",
    ) -> str:
        """The likeliest answer that starts with `opening` and keeps to the GBNF grammar `rules`."""
        given = self.template.plain_tokens(opening)
        prompt = self.template.tokens(turns, CONTEXT_TOKENS - max_tokens - len(given))
        text = opening.encode()  # bytes, since a token can end in the middle of a character
        with self._exclusive(turns, adapter), greedy(self._vocabulary, rules, given) as take_best:
            logits = self._read_prompt(prompt + given)
            for _ in range(max_tokens):
                token = take_best(logits)
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    break
                text += self._piece(token)
                if ends := [text.index(end) for end in map(str.encode, stop) if end in text]:
                    text = text[: min(ends)]
                    break
                logits = self._read([token])
        return text.decode(errors="ignore")

    def probabilities(self, turns: Sequence[Turn], answers: Sequence[str], adapter: str = "") -> list[float]:
        """How likely each of the one-token answers is, beside the others."""
        tokens = [self.template.plain_tokens(answer)[-1] for answer in answers]
        prompt = self.template.tokens(turns, CONTEXT_TOKENS)
        with self._exclusive(turns, adapter):
            logits = self._read_prompt(prompt)[tokens]
        weights = np.exp(logits - logits.max())
        return [float(weight) for weight in weights / weights.sum()]

    @contextmanager
    def _exclusive(self, turns: Sequence[Turn], adapter: str) -> Iterator[None]:
        with holding(self._lock):
            self._switch_to(Job(turns[0].text if turns[0].role == "system" else "", adapter))
            try:
                yield
            except RuntimeError as error:
                self._llama.reset()  # type: ignore[no-untyped-call]
                raise UserError(
                    f"The language model failed: {error}.", "It may be short of memory."
                ) from error

    def _switch_to(self, job: Job) -> None:
        """Parks what has been read for one job, so that alternating jobs keep their prefixes."""
        if job == self._job:
            return
        llama = self._llama
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(llama.ctx, 0))()
        llama_cpp.llama_state_seq_get_data(llama.ctx, state, len(state), 0)
        self._parked[self._job] = (self._known(), state)
        if job.adapter != self._job.adapter:
            self._use_adapter(job.adapter)
        self._job = job
        if job in self._parked:
            tokens, state = self._parked.pop(job)
            restored = llama_cpp.llama_state_seq_set_data(llama.ctx, state, len(state), 0)
            llama.input_ids[: len(tokens)] = tokens
            llama.n_tokens = len(tokens) if restored else 0
        self._parked = dict(list(self._parked.items())[-PARKED_PROMPTS:])

    def _use_adapter(self, name: str) -> None:
        chosen = [self._adapters[name]] if name else []
        adapters = (llama_cpp.llama_adapter_lora_p_ctypes * 1)(*chosen)
        llama_cpp.llama_set_adapters_lora(self._llama.ctx, adapters, len(chosen), (ctypes.c_float * 1)(1))
        self._llama.n_tokens = 0  # other weights read it

    def _known(self) -> list[int]:
        return [int(token) for token in self._llama.input_ids[: self._llama.n_tokens]]

    def _read_prompt(self, tokens: list[int]) -> Logits:
        # The last token is always read again, for its logits.
        shared = self._llama.longest_token_prefix(self._known(), tokens[:-1])
        if not llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(self._llama.ctx), 0, shared, -1):
            shared = 0  # a recurrent model cannot forget only the end
            self._llama.reset()  # type: ignore[no-untyped-call]
        self._llama.n_tokens = shared
        return self._read(tokens[shared:])

    def _read(self, tokens: list[int]) -> Logits:
        for start in range(0, len(tokens), self._llama.n_batch):
            check_limit()
            self._llama.eval(tokens[start : start + self._llama.n_batch])
        self.tokens_read += len(tokens)
        last = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        logits: Logits = np.ctypeslib.as_array(last, shape=(self._llama.n_vocab(),)).copy()
        if np.isnan(logits).any():
            raise UserError("The language model’s file is damaged.", "Delete it, and download it again.")
        return logits

    def _piece(self, token: int) -> bytes:
        # Llama.detokenize fails on tokens longer than 32 bytes, which long indents are.
        piece = ctypes.create_string_buffer(512)
        length = llama_cpp.llama_token_to_piece(self._vocabulary, token, piece, len(piece), 0, False)
        return piece.raw[:length]


def _close(llama: llama_cpp.Llama, lock: Lock) -> None:
    """At the latest on exit, though never in mid-call."""
    # `Llama.__del__` prints a traceback if it runs while Python dismantles its modules, so it never may.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(llama))
    if lock.acquire(blocking=False):
        llama.close()
