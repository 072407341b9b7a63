"""What the rest of the application may ask of a language model, wherever it runs."""

from abc import abstractmethod
from collections.abc import Sequence

from langchain_core.language_models import BaseChatModel


class LanguageModel(BaseChatModel):
    """A LangChain chat model with tool calls. Every call keeps to `limits`; every failure is a UserError."""

    def complete(self, system: str, prompt: str, *, max_tokens: int = 256, stop: Sequence[str] = ()) -> str:
        return self.invoke(
            [("system", system), ("human", prompt)], stop=list(stop), max_tokens=max_tokens
        ).text

    @abstractmethod
    def choose(self, system: str, prompt: str, count: int) -> list[float]:
        """The probability of each answer from 0 to `count` - 1, for up to ten numbered options."""
