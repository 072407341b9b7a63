"""What the rest of the application may ask of a language model, wherever it runs."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import langsmith
from langchain_core.language_models import BaseChatModel

from step_index.errors import UserError

# Inherited LANGSMITH_ variables would otherwise send every prompt to a tracing service.
langsmith.configure(enabled=False)


class LanguageModel(BaseChatModel):
    """A LangChain chat model with tool calls. Every call keeps to `limits`; every failure is a UserError."""

    identity: str = ""  # the same for the same weights, from one start to the next
    file: Path | None = None  # its GGUF, if it runs in this process

    def complete(self, system: str, prompt: str, *, max_tokens: int = 256, stop: Sequence[str] = ()) -> str:
        return self.invoke(
            [("system", system), ("human", prompt)], stop=list(stop), max_tokens=max_tokens
        ).text

    def adapted(self, adapter: Path) -> Self:
        """The same model with a GGUF LoRA adapter."""
        raise UserError("A model on a server cannot take an adapter.", "Name a GGUF file with --llm.")

    @abstractmethod
    def choose(self, system: str, prompt: str, count: int) -> list[float]:
        """The probability of each answer from 0 to `count` - 1, for up to ten numbered options."""
