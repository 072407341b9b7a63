"""What is typed while a value is asked for, or while a step waits whose value it could be."""

import pytest

from bddassist.agent.guide import sentence
from bddassist.agent.operations import answers, steps
from tests.agent.conftest import SALE


@pytest.fixture
def asking(chat, workspace):
    """Offers the step of that function, with no values."""

    def offer(function):
        chat.do(steps.offer, next(d.id for d in workspace.project.definitions if d.function == function))
        return chat

    return offer


def shown(chat):
    return sentence(chat.pending.line.step)


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("hot", "hot"),
        ("perfect", "perfect"),
        ("nicely browned", "nicely browned"),
        ("it comes out golden brown", "golden brown"),
        ('"the shop is closed"', "the shop is closed"),
    ],
)
def test_a_value_is_taken(asking, answer, value):
    chat = asking("check_bread")
    chat.say(answer)
    assert (shown(chat), chat.pending.line.status) == (f"Then the bread is {value}", "ready")


@pytest.mark.parametrize(
    "answers", [("Bob", "3", "pies"), ("3", "his name is Bob", "pies"), ("Bob, 3 and pies",)]
)
def test_several_values_find_their_places(asking, answers):
    chat = asking("buy")
    chat.say(*answers)
    assert shown(chat) == 'When "Bob" buys 3 pies'


@pytest.mark.parametrize("answer", ["2 pies", "two pies please", "just 2", "2 of them", "um, 2 I guess"])
def test_a_count_is_found_among_words_that_add_nothing(asking, answer):
    chat = asking("buy")
    chat.do(answers.set_values, {0: "Ida", 2: "pies"})
    chat.say(answer)
    assert shown(chat) == 'When "Ida" buys 2 pies'


def test_another_request_is_no_value_but_can_be_made_one(asking):
    chat = asking("check_bread")
    chat.say("the sale is refused")
    assert shown(chat) == "Then the sale is refused"
    chat.do(answers.pick, 0)
    assert shown(chat) == "Then the bread is the sale is refused"


@pytest.mark.parametrize(
    "words", ["the loaf is burnt", "check the bill", "a zeppelin photographs Saturn", "the big bad wolf"]
)
def test_a_sentence_is_never_passed_off_as_a_sure_value(asking, words):
    chat = asking("check_bread")
    chat.say(words)
    assert shown(chat) != f"Then the bread is {words}" or chat.pending.line.status == "ask"


@pytest.mark.parametrize("words", ["six", "hmm, let's have 6", "there should be 6", "no, 6 of them"])
def test_a_number_among_idle_words_corrects_the_number(chat, words):
    chat.say(SALE[0], words)
    assert shown(chat) == "Given the shop has 6 bagels in stock"


@pytest.mark.parametrize("words", ["Bob", "double it"])
def test_a_stray_word_is_neither_a_yes_nor_a_sure_value(chat, words):
    chat.say(SALE[0], words)
    assert not chat.steps and (chat.pending.line.status != "ready" or shown(chat) == SALE[0])
