"""What llama.cpp and the servers share, so that a model sees the same prompts wherever it runs."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function

from bddassist.llm import tool_calls
from bddassist.llm.model import LanguageModel
from bddassist.llm.turns import Turn, as_turns


class PromptedModel(LanguageModel):
    @abstractmethod
    def _write(self, turns: Sequence[Turn], max_tokens: int, stop: Sequence[str]) -> str: ...

    @abstractmethod
    def _call(self, turns: Sequence[Turn], max_tokens: int, tools: Sequence[tool_calls.Tool]) -> AIMessage:
        """A call of one of these tools."""

    @abstractmethod
    def _weigh(self, turns: Sequence[Turn], digits: Sequence[str]) -> list[float]:
        """How likely each digit is to be the answer, beside the others."""

    def bind_tools(
        self,
        tools: Sequence[dict[str, Any] | type | Callable[..., Any] | BaseTool],
        *,
        tool_choice: str | None = None,
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, AIMessage]:
        functions = [convert_to_openai_function(tool) for tool in tools]
        return self.bind(tools=functions, tool_choice=tool_choice, **kwargs)

    def choose(self, system: str, prompt: str, count: int) -> list[float]:
        if not 0 < count <= 10:
            raise ValueError("only the answers 0 to 9 are one token in every model")
        turns = [Turn("system", system), Turn("user", prompt)]
        return self._weigh(turns, [str(number) for number in range(count)])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        *,
        tools: Sequence[tool_calls.Tool] = (),
        tool_choice: str | None = None,
        max_tokens: int = 256,
        **_: Any,
    ) -> ChatResult:
        if tools:
            # All tools are described whichever are allowed, so that the system message stays the same.
            described = SystemMessage(tool_calls.instructions([*tools, tool_calls.REPLY]))
            start = int(isinstance(messages[0], SystemMessage))
            turns = as_turns([*messages[:start], described, *messages[start:]], tool_calls.written)
            answer = self._call(turns, max_tokens, tool_calls.allowed(tools, tool_choice))
        else:
            turns = as_turns(messages, write=lambda message: message.text)
            answer = AIMessage(self._write(turns, max_tokens, stop or ()))
        return ChatResult(generations=[ChatGeneration(message=answer)])
