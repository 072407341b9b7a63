"""Tool calls as text, in the JSON form that Llama 3.1 was trained on.

An answer in words is a call too, of `reply`: given a free choice between prose and JSON, small models
hardly ever call a tool.
"""

import json
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, ToolCall
from llama_cpp.llama_grammar import json_schema_to_gbnf

from step_index.errors import UserError

Tool = dict[str, Any]  # name, description and the JSON schema of the parameters

OPENING = '{"name": "'
REPLY: Tool = {
    "name": "reply",
    "description": "Answer in words, when no other tool is needed.",
    "parameters": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
}


def allowed(tools: Sequence[Tool], choice: str | None) -> list[Tool]:
    if choice in (None, "auto"):
        return [*tools, REPLY]
    return [tool for tool in tools if choice in ("any", "required", tool["name"])]


def instructions(tools: Sequence[Tool]) -> str:
    """Each tool's call is spelt out, since small models choose better when they can copy."""
    lines = [f"- {' '.join(tool['description'].split())} {_blank_call(tool)}" for tool in tools]
    return "\n".join(["You pick the tool that does what the user asks. The tools:", *lines])


def grammar(tools: Sequence[Tool]) -> str:
    calls = [
        {
            "type": "object",
            "properties": {"name": {"const": tool["name"]}, "parameters": tool["parameters"]},
            "required": ["name", "parameters"],
        }
        for tool in tools
    ]
    text: str = json_schema_to_gbnf(json.dumps({"anyOf": calls}))
    return text


def written(message: AIMessage) -> str:
    calls = [(call["name"], call["args"]) for call in message.tool_calls]
    return "\n".join(
        json.dumps({"name": name, "parameters": arguments}, ensure_ascii=False)
        for name, arguments in calls or [(REPLY["name"], {"text": message.text})]
    )


def read(text: str) -> AIMessage:
    try:
        call = json.loads(text, strict=False)
    except json.JSONDecodeError as error:  # the grammar leaves only one cause: it was cut off
        raise UserError("The language model did not finish its answer.", "Try other words.") from error
    if call["name"] == REPLY["name"]:
        return AIMessage(call["parameters"]["text"])
    return AIMessage("", tool_calls=[ToolCall(name=call["name"], args=call["parameters"], id=uuid4().hex)])


def _blank_call(tool: Tool) -> str:
    blanks = {
        name: "|".join(map(str, schema.get("enum", ["..."])))
        for name, schema in tool["parameters"]["properties"].items()
    }
    return json.dumps({"name": tool["name"], "parameters": blanks})
