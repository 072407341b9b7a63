"""The agent's loop, which every message takes. The language model gets what the router cannot tell."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_type_hints
from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ModelCallLimitMiddleware,
    ModelRequest,
    ModelResponse,
)
from langchain_core.language_models import BaseChatModel, ParrotFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolCall
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime
from langsmith import tracing_context
from pydantic import create_model

from bddassist.agent import prompt
from bddassist.agent.events import Call, Reply
from bddassist.agent.routing.commands import RUN, STEP, intents
from bddassist.agent.routing.readings import is_question
from bddassist.agent.routing.router import route
from bddassist.agent.toolbox import TOOLS, Tool, use
from bddassist.agent.turn import Turn, button
from bddassist.llm.limits import limited
from step_index.errors import UserError

MOST_CALLS = 6  # for one message, the router's included
MOST_MODEL_CALLS = 2
SECONDS = 90.0


@dataclass
class Job:
    """The work on one message."""

    turn: Turn
    model: BaseChatModel | None
    rest: str  # what is still to be routed
    shortcuts: bool = True
    message: str = ""  # the part that is being worked on
    model_goes_on: bool = False
    chosen: list[Call] = field(default_factory=list)  # by the model


class Shortcut(AgentMiddleware[AgentState[Any], Job]):
    """Supplies the tool call itself when the intent is plain, so that the usual turn needs no generation."""

    def wrap_model_call(
        self, request: ModelRequest[Job], handler: Callable[[ModelRequest[Job]], ModelResponse[Any]]
    ) -> AIMessage:
        job = request.runtime.context
        message, job.rest = job.rest, ""
        if not message:
            goes_on = job.model_goes_on and len(job.chosen) < MOST_MODEL_CALLS
            return (_ask_model(job, request, handler) if goes_on else None) or AIMessage("")
        job.message, found = message, route(job.turn, message)
        if job.model and not (found.is_sure and job.shortcuts):
            asked = request.override(messages=[HumanMessage(prompt.situation(job.turn, message))])
            try:
                if answer := _ask_model(job, asked, handler):
                    return answer
            except UserError as error:
                if job.turn.cancel.is_set():
                    raise
                job.turn.report(error)
        job.rest, job.turn.by_model = found.rest, False
        return AIMessage(
            "", tool_calls=[ToolCall(name=found.call.tool, args=found.call.arguments, id=uuid4().hex)]
        )


def _ask_model(
    job: Job, request: ModelRequest[Job], handler: Callable[[ModelRequest[Job]], ModelResponse[Any]]
) -> AIMessage | None:
    """None if the model has nothing new to offer."""
    assert job.model
    offered = [each for each in request.tools if isinstance(each, BaseTool) and TOOLS[each.name].for_model]
    request = request.override(
        model=job.model, tools=[*offered], messages=[*prompt.EXAMPLES, *request.messages]
    )
    job.model_goes_on = False
    with job.turn.doing("Thinking…"):
        answer = handler(request).result[-1]
    assert isinstance(answer, AIMessage)
    if not answer.tool_calls:
        if answer.text.strip() and not job.chosen:  # after a look-up, its own result is the answer
            as_a_step = button("Take it as a step", "add_steps", text=job.message)
            job.turn.emit(Reply(text=answer.text.strip(), options=(as_a_step,), from_model=True))
            return answer
        return None
    first = answer.tool_calls[0]  # tools run side by side, and these must not
    first["args"] = _grounded(first["name"], first["args"], job.message)
    call = Call(tool=first["name"], arguments=first["args"])
    if call.tool not in TOOLS or (job.chosen and TOOLS[call.tool].looks_up):
        return None
    if is_question(job.message) and not (TOOLS[call.tool].looks_up or call.tool == RUN):
        return None
    job.chosen.append(call)
    job.turn.by_model = True
    return AIMessage("", tool_calls=[first])


def _grounded(tool: str, arguments: dict[str, Any], message: str) -> dict[str, Any]:
    """Words that the person did not say are dropped, and the tool then asks. A step's number may be read."""

    def own(name: str, value: object) -> object:
        if name == "message":
            return message
        is_said = str(value).casefold() in message.casefold() or (name == "step" and str(value).isdecimal())
        if tool == STEP:
            return value if is_said and value else message
        return value if is_said else message if name == "step" else ""

    return {name: own(name, value) for name, value in arguments.items()}


def _for_langchain(tool: Tool) -> BaseTool:
    def work(**arguments: Any) -> str:
        job = get_runtime(Job).context
        before = len(job.turn.chat.entries)
        try:
            use(job.turn, Call(tool=tool.name, arguments=arguments))
            job.model_goes_on = job.turn.by_model and tool.looks_up
        except UserError as error:
            job.turn.report(error)
            job.rest = ""
        return prompt.result(job.turn.chat.entries[before:])

    types = get_type_hints(tool.function)
    _, *parameters = inspect.signature(tool.function).parameters.values()
    fields: dict[str, Any] = {
        p.name: (types[p.name], ... if p.default is p.empty else p.default) for p in parameters
    }
    schema = create_model(tool.name, **fields)
    return StructuredTool(
        name=tool.name, description=tool.function.__doc__ or "", args_schema=schema, func=work
    )


@cache
def _agent() -> CompiledStateGraph[Any, Job, Any, Any]:
    middleware: Sequence[AgentMiddleware[Any, Any]] = [
        ModelCallLimitMiddleware(run_limit=MOST_CALLS),
        Shortcut(),
    ]
    return create_agent(
        ParrotFakeChatModel(),  # never called: Shortcut puts in the model of the moment, which may be none
        [_for_langchain(tool) for tool in TOOLS.values()],
        system_prompt=prompt.SYSTEM,
        middleware=middleware,
        context_schema=Job,
    )


def respond(turn: Turn, message: str, model: BaseChatModel | None, shortcuts: bool = True) -> list[Call]:
    """Returns the calls that the language model chose. `shortcuts` is turned off only to measure it."""
    job = Job(turn, model, message, shortcuts)
    # Inherited LANGSMITH_ variables would otherwise send the conversation to a tracing service.
    with tracing_context(enabled=False), limited(SECONDS, turn.cancel):
        _agent().invoke({"messages": [HumanMessage(message)]}, context=job)
    return job.chosen


def warm_up(turn: Turn) -> None:
    _agent()
    intents(turn)
    turn.workspace.matcher.match("a user logs in")
