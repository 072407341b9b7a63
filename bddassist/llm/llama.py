"""A GGUF model in this process, as a LangChain chat model whose tool calls are always well formed."""

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import Field

from bddassist.llm import tool_calls
from bddassist.llm.engine import Engine
from bddassist.llm.model import LanguageModel
from bddassist.llm.prompts import Turn


class LlamaModel(LanguageModel):
    engine: Engine = Field(exclude=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(name=path.stem, engine=Engine(path))

    @property
    def _llm_type(self) -> str:
        return "llama.cpp"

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
        return self.engine.probabilities(turns, [str(number) for number in range(count)])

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
            answer = self._call_tool(messages, tools, tool_choice, max_tokens)
        else:
            turns = _turns(messages, write=lambda message: message.text)
            answer = AIMessage(self.engine.generate(turns, max_tokens, stop or ()))
        return ChatResult(generations=[ChatGeneration(message=answer)])

    def _call_tool(
        self,
        messages: list[BaseMessage],
        tools: Sequence[tool_calls.Tool],
        choice: str | None,
        max_tokens: int,
    ) -> AIMessage:
        # All tools are described whichever are allowed, so that the system message stays the same.
        described = SystemMessage(tool_calls.instructions([*tools, tool_calls.REPLY]))
        after_system = int(isinstance(messages[0], SystemMessage))
        turns = _turns([*messages[:after_system], described, *messages[after_system:]], tool_calls.written)
        rules = tool_calls.grammar(tool_calls.allowed(tools, choice))
        return tool_calls.read(
            self.engine.generate(turns, max_tokens, rules=rules, opening=tool_calls.OPENING)
        )


def _turns(messages: Sequence[BaseMessage], write: Callable[[AIMessage], str]) -> list[Turn]:
    """Only the three roles that every template knows, and never the same one twice running."""

    def turn(message: BaseMessage) -> Turn:
        match message:
            case SystemMessage():
                return Turn("system", message.text)
            case AIMessage():
                return Turn("assistant", write(message))
            case ToolMessage():
                return Turn("user", f"Result: {message.text}")
            case _:
                return Turn("user", message.text)

    runs = groupby(map(turn, messages), key=lambda turn: turn.role)
    return [Turn(role, "\n\n".join(turn.text for turn in run)) for role, run in runs]
