"""A GGUF model in this process, whose tool calls a grammar keeps well formed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from langchain_core.messages import AIMessage
from llama_cpp.llama_grammar import json_schema_to_gbnf
from pydantic import Field

from bddassist.llm import tool_calls
from bddassist.llm.engine import Engine
from bddassist.llm.fingerprint import fingerprint
from bddassist.llm.prompted import PromptedModel
from bddassist.llm.turns import Turn


class LlamaModel(PromptedModel):
    engine: Engine = Field(exclude=True)
    adapter: str = ""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(name=path.stem, file=path, engine=Engine(path), identity=fingerprint(path))

    def adapted(self, adapter: Path) -> Self:
        """Shares the loaded weights. The adapter is on only during the copy's own calls."""
        key = self.engine.add_adapter(adapter)
        names = {"name": f"{self.name}+{adapter.stem}", "identity": f"{self.identity}+{key}"}
        return self.model_copy(update={**names, "adapter": key})

    @property
    def _llm_type(self) -> str:
        return "llama.cpp"

    def _write(self, turns: Sequence[Turn], max_tokens: int, stop: Sequence[str]) -> str:
        return self.engine.generate(turns, max_tokens, stop, adapter=self.adapter)

    def _call(self, turns: Sequence[Turn], max_tokens: int, tools: Sequence[tool_calls.Tool]) -> AIMessage:
        rules = json_schema_to_gbnf(json.dumps(tool_calls.schema(tools)))
        text = self.engine.generate(
            turns, max_tokens, rules=rules, opening=tool_calls.OPENING, adapter=self.adapter
        )
        if call := tool_calls.read(text, tools):
            return call
        raise tool_calls.UNUSABLE  # cut off

    def _weigh(self, turns: Sequence[Turn], digits: Sequence[str]) -> list[float]:
        return self.engine.probabilities(turns, digits, self.adapter)
