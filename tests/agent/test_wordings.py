"""Commands and answers as people word them. The steps are spelt out, so the matcher has no doubt."""

import pytest

from bddassist.agent.operations.steps import offer
from tests.agent.conftest import SALE, features

STOCK, BUYING, BILL = SALE


@pytest.mark.parametrize(
    ("answer", "old", "new"),
    [
        ("yes but with 9", "3", "9"),
        ("ok but 9", "3", "9"),
        ("yes 9", "3", "9"),
        ("wrong, 9", "3", "9"),
        ("whoops, that should have been nine", "3", "9"),
        ("not 3, it's 9", "3", "9"),
        ("rolls, not bagels", "bagels", "rolls"),
        ("sorry my mistake, I meant to type 9", "3", "9"),
        ("not quite - nine", "3", "9"),
        ("that's wrong, it should be 9", "3", "9"),
        ("no no, is wrong, must be 9 bagels", "3", "9"),
        ("nearly, but it should say buns", "bagels", "buns"),
        ("the item is buns", "bagels", "buns"),
        ("the name should be Eli", "Ada", "Eli"),
    ],
)
def test_an_answer_that_holds_a_new_value_corrects_the_card(chat, answer, old, new):
    chat.say(BUYING, answer)
    assert not chat.steps and not chat.draft.title
    chat.say("yes")
    assert chat.steps == [BUYING.replace(old, new)]


@pytest.mark.parametrize("answer", ["+1", "yes, that one", "yes, that should be fine"])
def test_a_yes_is_no_value(chat, answer):
    chat.say(BUYING, answer)
    assert chat.steps == [BUYING]


@pytest.mark.parametrize("message", [BILL, "the shop is closed"])
def test_a_step_that_lacks_a_value_is_not_dropped_in_silence(chat, workspace, message):
    chat.do(offer, next(each.id for each in workspace.project.definitions if each.function == "bake"))
    assert "the dough bakes for" in chat.say(message)


@pytest.mark.parametrize(
    "message",
    [
        "new: Rye bread",
        "new scenario -> Rye bread",
        "i want make new scenario, name is Rye bread",
        "create a new scenario, the title is Rye bread",
        "make a new scenario, its name should be Rye bread",
        "let's write a scenario about the oven, call it Rye bread",
        'I\'d like to write a scenario about baking, titled "Rye bread"',
    ],
)
def test_the_words_that_lead_up_to_a_title_are_no_part_of_it(chat, message):
    chat.say(message)
    assert chat.draft.title == "Rye bread"


@pytest.mark.parametrize("title", ["The name is required", "A customer called Bo pays"])
def test_a_title_may_speak_of_names(chat, title):
    chat.say(f"new scenario: {title}")
    assert chat.draft.title == title


@pytest.mark.parametrize(
    "message",
    [
        "put label slow on this scenario",
        "add the slow tag to this scenario",
        "tag it slow for the nightly run",
    ],
)
def test_the_words_after_a_tag_are_no_tags(sale, message):
    sale.say(message)
    assert sale.draft.tags == ("@slow",)


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        ("that last one was a mistake, delete it", [STOCK, BUYING]),
        ("oops, remove step 2", [STOCK, BILL]),
        ("scratch that, remove the last step", [STOCK, BUYING]),
        ("remove step 3, it was a mistake", [STOCK, BUYING]),
        ("keep step 2", [STOCK, BUYING, BILL]),
        ("step 1 is wrong, remove it", [BUYING, BILL]),
        ("bin the line about the bill being 6 euros", [STOCK, BUYING]),
        ("the step about the bill can go", [STOCK, BUYING]),
        ("step 1 should be removed", [BUYING, BILL]),
        ("step 3 should be first", [BILL, STOCK, BUYING]),
    ],
)
def test_an_edit_does_what_was_asked_and_no_more(sale, message, steps):
    sale.say(message)
    assert (sale.steps, sale.pending) == (steps, None)


@pytest.mark.parametrize(
    "message",
    ["don't remove step 2", "no need to delete the last step", "don't undo that", "do not tag it @smoke"],
)
def test_what_is_forbidden_is_not_done(sale, message):
    draft = sale.draft
    sale.say(message)
    assert sale.draft == draft


def test_a_reminder_forbids_nothing(sale):
    sale.say("don't forget to save my work")
    assert sale.pending.action == "save"


def test_a_regret_before_a_step_undoes_nothing(sale):
    sale.say("oops, given the shop is closed", "yes")
    assert sale.steps == [STOCK, "Given the shop is closed", BUYING, BILL]


@pytest.mark.parametrize("answer", ["yes, in other.feature", "yes, save it as other.feature"])
def test_a_yes_that_names_another_file_writes_nothing_yet(sale, root, answer):
    before = set(features(root))
    sale.say("save", answer)
    assert set(features(root)) == before
    sale.say("yes")
    assert set(features(root)) == {*before, "other.feature"}


@pytest.mark.parametrize("lead", ["let me carry on with", "I want to make a change to"])
def test_a_saved_title_is_not_taken_for_a_step(chat, lead):
    chat.say(f"{lead} A plain sale")
    assert chat.draft.title == "A plain sale"


@pytest.mark.parametrize(
    "lead",
    ["new step needed -", "please get a developer to implement:", "I need a step that you don't have:"],
)
def test_asking_for_a_new_step(chat, lead):
    chat.say(f"{lead} then a zeppelin photographs Saturn", "yes")
    assert chat.steps == ["Then a zeppelin photographs Saturn"]


@pytest.mark.parametrize("message", ["second example, 90 minutes, burnt", "same for 90 and burnt"])
def test_the_words_that_lead_up_to_an_example_are_no_value(chat, message):
    chat.say("When the dough bakes for <minutes> minutes\nThen the bread is <state>", "yes", message)
    assert chat.draft.example_rows == ({"minutes": "90", "state": "burnt"},)
