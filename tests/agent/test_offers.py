"""What is offered for a request, and how it is asked about."""

from dataclasses import replace

import pytest

from bddassist.agent import guide
from bddassist.agent.offers import line_of
from bddassist.agent.operations import answers
from bddassist.agent.operations.steps import offer
from bddassist.scenarios.parts import Step
from tests.agent.conftest import SALE

STOCK, BUYING, BILL = SALE


def test_steps_that_read_alike_are_offered_once(chat):
    def offer_each_twice(turn):
        wish = Step(type="given", text="the shop is closed")
        match = turn.match(wish.text)
        twice = tuple(each for candidate in match.candidates for each in (candidate, candidate))
        lines.extend(line_of(turn, wish, each) for each in (match, replace(match, candidates=twice)))

    lines = []
    chat.do(offer_each_twice)
    assert lines[0] == lines[1]


def test_an_expectation_after_an_action_is_a_then(chat):
    chat.say(BUYING, "yes", "and a zeppelin should photograph Saturn")
    assert chat.pending.line.wish.type == "then"
    chat.say("no", 'and a zeppelin photographs "what it should"')
    assert chat.pending.line.wish.type == "when"


def test_the_last_line_of_a_proposal_is_asked_about_as_one_step(chat):
    chat.say(f"{STOCK}\n{BUYING}")
    chat.do(answers.drop_lines, {1})
    assert chat.entries[-1].event.text == guide.SURE


@pytest.mark.parametrize("result", ["the value should be 6", "the number is 6", "the value should be pies"])
def test_a_result_is_not_taken_for_a_correction_of_the_action(chat, result):
    chat.say(BUYING, "yes", result)
    assert chat.steps == [BUYING] and chat.pending


@pytest.mark.parametrize("value", ["true", "False"])
def test_a_truth_value_answers_which_value_and_is_no_yes_or_no(chat, workspace, value):
    bread = next(each for each in workspace.project.definitions if "bread" in each.pattern.sentence)
    chat.do(offer, bread.id)
    chat.say(value, "yes")
    assert chat.steps == [f"Then the bread is {value}"]
