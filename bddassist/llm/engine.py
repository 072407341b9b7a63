"""Drives llama.cpp token by token: one caller at a time, interruptible, and reading no prefix twice."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import llama_cpp
import numpy as np
import psutil

from bddassist.llm.limits import check_limit, holding
from bddassist.llm.prompts import ChatTemplate, Turn
from bddassist.llm.sampling import Logits, greedy
from step_index.errors import UserError

CONTEXT_TOKENS = 4096
PARKED_PROMPTS = 3  # each holds 128 kB a token with an 8B model


class Engine:
    def __init__(self, path: Path) -> None:
        on_gpu = llama_cpp.llama_supports_gpu_offload()
        cores = psutil.cpu_count(logical=False)
        try:
            self._llama = llama_cpp.Llama(
                str(path),
                n_ctx=CONTEXT_TOKENS,
                n_batch=512 if on_gpu else 32,  # the limit is checked between batches
                n_gpu_layers=-1 if on_gpu else 0,
                n_threads=cores,
                n_threads_batch=cores,
                verbose=False,
            )
        except ValueError as error:
            raise UserError(
                f"{path.name} could not be loaded: it is damaged, is no GGUF model, or needs more memory.",
                "Download it again, or choose a smaller model.",
            ) from error
        self.template = ChatTemplate(self._llama)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._lock = Lock()
        self._job = ""
        self._parked: dict[str, tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}
        self.tokens_read = 0

    def generate(
        self,
        turns: Sequence[Turn],
        max_tokens: int,
        stop: Sequence[str] = (),
        rules: str = "",
        opening: str = "",
    ) -> str:
        """The likeliest answer that starts with `opening` and keeps to the GBNF grammar `rules`."""
        given = self.template.plain_tokens(opening)
        prompt = self.template.tokens(turns, CONTEXT_TOKENS - max_tokens - len(given))
        text = opening.encode()  # bytes, since a token can end in the middle of a character
        with self._exclusive(turns), greedy(self._vocabulary, rules, given) as take_best:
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

    def probabilities(self, turns: Sequence[Turn], answers: Sequence[str]) -> list[float]:
        """How likely each of the one-token answers is, beside the others."""
        tokens = [self.template.plain_tokens(answer)[-1] for answer in answers]
        prompt = self.template.tokens(turns, CONTEXT_TOKENS)
        with self._exclusive(turns):
            logits = self._read_prompt(prompt)[tokens]
        weights = np.exp(logits - logits.max())
        return [float(weight) for weight in weights / weights.sum()]

    @contextmanager
    def _exclusive(self, turns: Sequence[Turn]) -> Iterator[None]:
        with holding(self._lock):
            self._switch_to(turns[0].text if turns[0].role == "system" else "")
            try:
                yield
            except RuntimeError as error:
                self._llama.reset()  # type: ignore[no-untyped-call]
                raise UserError(
                    f"The language model failed: {error}.", "It may be short of memory."
                ) from error

    def _switch_to(self, job: str) -> None:
        """Parks what has been read under one system message, so that alternating jobs keep their prefixes."""
        if job == self._job:
            return
        llama = self._llama
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(llama.ctx, 0))()
        llama_cpp.llama_state_seq_get_data(llama.ctx, state, len(state), 0)
        self._parked[self._job] = (self._known(), state)
        self._job = job
        if job in self._parked:
            tokens, state = self._parked.pop(job)
            restored = llama_cpp.llama_state_seq_set_data(llama.ctx, state, len(state), 0)
            llama.input_ids[: len(tokens)] = tokens
            llama.n_tokens = len(tokens) if restored else 0
        self._parked = dict(list(self._parked.items())[-PARKED_PROMPTS:])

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
        logits = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        return np.ctypeslib.as_array(logits, shape=(self._llama.n_vocab(),)).copy()

    def _piece(self, token: int) -> bytes:
        # Llama.detokenize fails on tokens longer than 32 bytes, which long indents are.
        piece = ctypes.create_string_buffer(512)
        length = llama_cpp.llama_token_to_piece(self._vocabulary, token, piece, len(piece), 0, False)
        return piece.raw[:length]
