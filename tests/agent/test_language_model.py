"""What the language model may do. The scripted one is for the logic; the last test runs llama.cpp."""

import threading

import pytest
from langchain_core.messages import AIMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatResult

from bddassist.agent import loop, opinion
from bddassist.agent.events import Call
from bddassist.agent.pending import Confirmation
from bddassist.agent.routing.router import Route, route
from bddassist.agent.toolbox import TOOLS
from bddassist.llm.model import LanguageModel
from bddassist.matching.results import Match
from step_index.errors import UserError
from tests.agent.conftest import SALE, Tester

ODD = "anything around zeppelins, perchance?"


class Scripted(LanguageModel):
    tool: str = ""
    arguments: dict = {}  # noqa: RUF012

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def choose(self, system, prompt, count):
        return [1 / count] * count

    def _generate(self, messages, stop=None, run_manager=None, **options):
        if not self.tool:
            raise UserError("The model is down.", "Go on without it.")
        call = ToolCall(name=self.tool, args=dict(self.arguments), id="call")
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=[call]))])


@pytest.fixture(autouse=True)
def odd_is_neither_step_nor_command(monkeypatch):
    """Whatever the weights of the day make of it."""
    unsure = Route(Call(tool="not_understood", arguments={"message": ODD}), is_sure=False)
    monkeypatch.setattr(
        loop, "route", lambda turn, message: unsure if message == ODD else route(turn, message)
    )


def with_model(chat, workspace, model):
    return Tester(workspace, lambda: model, chat.id)


def test_plain_messages_need_no_model_and_one_that_fails_stops_nothing(sale, workspace):
    chat = with_model(sale, workspace, Scripted())
    assert "is down" not in chat.say("remove the last step")
    said = chat.say(ODD)
    assert "is down" in said and "put it another way" in said


def test_the_model_cannot_confirm_and_its_run_is_asked_for(sale, workspace):
    sale.say("save")
    with_model(sale, workspace, Scripted(tool="confirm")).say(ODD)
    chat = with_model(sale, workspace, Scripted(tool="run"))
    assert chat.draft.origin is None
    chat.say(ODD)
    assert isinstance(chat.pending, Confirmation) and chat.pending.action == "run"


def test_words_that_the_person_did_not_say_are_not_used(sale, workspace):
    chat = with_model(sale, workspace, Scripted(tool="set_title", arguments={"text": "Invented"}))
    assert "What should the scenario be called?" in chat.say(ODD)
    assert chat.draft.title == ""


@pytest.fixture
def thinking(workspace, monkeypatch):
    """Makes the matcher unsure, and the second opinion prefer its runner-up once it is let go."""
    matcher, let_go = workspace.matcher, threading.Event()
    match = matcher.match

    def second_opinion(text, quick, consultant):
        assert let_go.wait(60)
        return Match("ask", quick.candidates[1:])

    monkeypatch.setattr(matcher, "match", lambda *question: Match("ask", match(*question).candidates))
    monkeypatch.setattr(matcher, "second_opinion", second_opinion)
    monkeypatch.setattr(opinion, "weight_of", lambda *arguments: 2)
    return let_go


def test_the_quick_card_comes_first_and_is_then_replaced(workspace, thinking):
    chat = Tester(workspace, Scripted)
    chat.say(SALE[1])
    quick = chat.pending.line
    assert chat.consulting and quick.step.text == '"Ada" buys 3 bagels'
    thinking.set()
    chat.wait_for_opinion()
    assert chat.pending.line.offer == quick.offers[1] and not chat.consulting
    assert "changed my answer" in chat.entries[-1].event.text
    assert Tester(workspace, chat_id=chat.id).pending == chat.pending


@pytest.mark.parametrize("interrupt", [Tester.cancel, lambda chat: chat.say("yes")], ids=["stop", "yes"])
def test_an_opinion_that_comes_too_late_changes_nothing(workspace, thinking, interrupt):
    chat = Tester(workspace, Scripted)
    chat.say(SALE[1])
    interrupt(chat)
    seen = (chat.pending, chat.entries, chat.draft)
    assert not chat.consulting
    thinking.set()
    chat.wait_for_opinion()
    assert (chat.pending, chat.entries, chat.draft) == seen


def test_a_free_form_message_reaches_a_tool_through_llama_cpp(sale, workspace, language_model, monkeypatch):
    """So small a model often picks the wrong tool. What is tested is that its own call is carried out."""
    used, use = [], loop.use
    monkeypatch.setattr(
        loop, "use", lambda turn, call: (used.append((call.tool, turn.by_model)), use(turn, call))
    )
    monkeypatch.setattr(loop, "SECONDS", 600)
    monkeypatch.setattr(opinion, "weight_of", lambda *arguments: 0)
    said = with_model(sale, workspace, language_model).say(ODD)
    tool, by_model = used[0]
    assert by_model and TOOLS[tool].for_model and said
