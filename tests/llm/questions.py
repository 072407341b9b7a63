"""What the real models are asked."""

from typing import Literal

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool

DIGIT = "Answer with one digit."
SYSTEM = "You answer in a few words."
CAPITAL = "What is the capital of France?"
WEATHER = [
    ("human", "Is it warm in Rome?"),
    AIMessage("", tool_calls=[{"name": "get_weather", "args": {"city": "Rome"}, "id": "1"}]),
    ToolMessage("Sunny in Rome", tool_call_id="1"),
    ("human", "What is the weather in Oslo?"),
]


@tool(return_direct=True)
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"Sunny in {city}"


@tool
def paint(colour: Literal["red", "blue"], coats: int) -> str:
    """Paint the wall."""
    return "painted"
