"""Asking for steps, and changing them."""

import pytest

from bddassist.agent.operations import answers, details, history
from bddassist.agent.operations.steps import offer
from bddassist.agent.pending import Card, Proposal
from bddassist.agent.terminal import pending_lines
from bddassist.workspace import Workspace
from tests.agent.conftest import SALE, Tester, features
from tests.scenarios.projects import project_with

STOCK, BUYING, BILL = SALE
CLOSED = "Given the shop is closed"
TIMES = "When the dough bakes for <minutes> minutes\nThen the bread is <state>"


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        ('when "Bo" buys 2 pies and a bun', ['When "Bo" buys 2 pies', 'When "Bo" buys 1 bun']),
        ('when "Bo" buys 2 pies and returns 3 buns', ['When "Bo" buys 2 pies', 'When "Bo" returns 3 buns']),
        ('when "Bo" buys 2 pies the sale is refused', ['When "Bo" buys 2 pies', "Then the sale is refused"]),
        ('the sale is refused when "Bo" buys 2 pies', ['When "Bo" buys 2 pies', "Then the sale is refused"]),
        ("when Bo and Cy buy 2 pies", ['When "Bo" buys 2 pies', 'When "Cy" buys 2 pies']),
        ("oh, I forgot, the shop is closed", [CLOSED]),
        ('when "Bo and Cy" buys 2 pies', ['When "Bo and Cy" buys 2 pies']),
    ],
)
def test_a_sentence_gives_each_step_that_it_holds(chat, message, steps):
    chat.say(message, "yes")
    assert chat.steps == steps


@pytest.mark.parametrize(
    "message",
    ["I store a setting with key colour and value 42", "I store the setting with key colour, value 42"],
)
def test_a_step_that_lists_its_values_is_one_step(tmp_path, message):
    steps = """
        @when('a setting "{key}" is stored as "{value}"')
        def store(context, key, value): pass
        @then('the value should be "{value}"')
        def check(context, value): pass
    """
    project_with(tmp_path, {"features/steps/settings.py": steps})
    chat = Tester(Workspace(tmp_path))
    chat.say(message)
    assert isinstance(chat.pending, Card)


def test_a_wish_to_test_something_may_hold_the_steps(chat):
    chat.say('I want to check that when "Bo" buys 2 pies the sale is refused', "yes")
    assert chat.steps == ['When "Bo" buys 2 pies', "Then the sale is refused"]


def test_steps_typed_in_order_wait_together(chat):
    chat.say(*SALE)
    assert isinstance(chat.pending, Proposal) and not chat.steps
    assert "No step is confirmed yet" in chat.say("save")
    chat.say("no, the bill is 7 euros", "yes")
    assert chat.steps == [STOCK, BUYING, "Then the bill is 7 euros"]


@pytest.mark.parametrize(
    ("messages", "steps"),
    [
        (["only the first two"], [STOCK, BUYING]),
        (["all but the second"], [STOCK, BILL]),
        (["the second one is wrong"], SALE),
        (["move step 2 up"], SALE),
        (["change bagels to rolls"], [step.replace("bagels", "rolls") for step in SALE]),
    ],
)
def test_editing_a_proposal(chat, messages, steps):
    chat.say("\n".join(SALE), *messages, "yes")
    assert chat.steps == list(steps)


def test_another_request_replaces_the_one_that_waits_and_says_so(chat):
    assert f"left out “{STOCK}”" in chat.say(STOCK, CLOSED)
    chat.say("yes")
    assert chat.steps == [CLOSED]


def test_rewording_leaves_a_missing_value_missing(chat, workspace):
    chat.do(offer, next(each.id for each in workspace.project.definitions if each.function == "buy"))
    chat.do(answers.reword, '"Bo" buys')
    assert chat.pending.line.missing and not chat.draft.placeholders


def test_a_step_without_code_can_change_its_keyword(sale):
    sale.say("then a zeppelin photographs Saturn", "keep my words", "make the last step a When")
    assert sale.steps[-1] == "When a zeppelin photographs Saturn"


def test_a_late_given_goes_before_the_when(sale):
    sale.say(CLOSED, "yes")
    assert sale.steps == [STOCK, CLOSED, BUYING, BILL]
    assert "And the shop is closed" in sale.gherkin


@pytest.mark.parametrize(
    ("messages", "steps"),
    [
        (["no, make that 8"], [STOCK, BUYING, "Then the bill is 8 euros"]),
        (["the shop has 20 bagels in stock instead", "yes"], [STOCK.replace("10", "20"), BUYING, BILL]),
        (['change "Ada" to "Bo" in step 2'], [STOCK, BUYING.replace("Ada", "Bo"), BILL]),
        (["it's Bo, not Ada"], [STOCK, BUYING.replace("Ada", "Bo"), BILL]),
        (["make the second step 5 bagels", "yes"], [STOCK, BUYING.replace("3", "5"), BILL]),
        (["remve the last step"], [STOCK, BUYING]),
        (["change all bagels to rolls"], [step.replace("bagels", "rolls") for step in SALE]),
        (["change the bill to 7 euros", "yes"], [STOCK, BUYING, "Then the bill is 7 euros"]),
        (["remove the step about the bill"], [STOCK, BUYING]),
        (["remove the weather step"], SALE),
        (["remove step 9"], SALE),
        (["delete step 2", "no, bring it back"], SALE),
        (["delete everything after step 1"], [STOCK]),
        (["remove steps 1 to 3", "undo"], SALE),
        (["repeat step 2", "yes"], [*SALE, BUYING]),
        (["step 2 should be a Given"], SALE),
        (["swap steps 2 and 3"], [STOCK, BILL, BUYING]),
        (["remove step 1", "remove step 1", "undo twice", "redo"], [BUYING, BILL]),
        (["start over", "undo"], SALE),
        (["delete the scenario A plain sale"], SALE),
    ],
)
def test_editing(sale, messages, steps):
    sale.say(*messages)
    assert sale.steps == list(steps)


def test_rewinding_to_an_entry(sale):
    point = sale.entries[-1]
    sale.say("remove step 1", "tag it @smoke")
    sale.do(history.rewind, point.id)
    assert (sale.steps, sale.draft.tags) == (list(SALE), ())


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what does step 2 do?", f"“{BUYING}” makes something happen"),
        ("what's the name of this scenario?", "no title yet"),
        ("is this saved?", "not saved yet"),
        ("what is a background?", "before every scenario"),
        ("how do I remove a step?", "remove step 2"),
        ("what can I check about stock?", "1. Then <count> <item> are left in stock"),
        ("why did it fail?", "has not been run"),
    ],
)
def test_a_question_is_answered_and_changes_nothing(sale, question, answer):
    draft = sale.draft
    assert answer in sale.say(question)
    assert (sale.draft, sale.pending) == (draft, None)


def test_a_number_picks_from_the_list_last_shown(chat):
    chat.say(CLOSED, "what can I check about stock?", "1", "4", "pies", "yes")
    assert chat.steps == ["Then 4 pies are left in stock"]


def test_a_failure_is_explained(sale):
    assert "did not pass" in sale.say("run it")
    assert f"stopped at “{BILL}”" in sale.say("how do I fix it?")


def test_a_data_table_is_asked_for_and_edited_in_words(chat):
    assert "columns are item and price" in chat.say("given these prices", "yes")
    chat.say("muffins 3, scones 2", "add a row: pies, 4", "change the price of muffins to 5")
    chat.say("remove the scones row")
    assert chat.draft.steps[0].table == (("item", "price"), ("muffins", "5"), ("pies", "4"))


@pytest.mark.parametrize("words", ["muffins: 3\nscones: 2", "muffins cost 3, scones cost 2"])
def test_the_rows_of_a_table_in_words(chat, words):
    chat.say("given these prices", "yes", words)
    assert chat.draft.steps[0].table == (("item", "price"), ("muffins", "3"), ("scones", "2"))


def test_examples_by_chat_by_paste_and_by_upload(chat):
    chat.say(TIMES, "yes", "add an example with minutes ten and state raw", "minutes\tstate\n30\tbaked")
    chat.do(details.upload_table, "times.csv", b"Times\n\nState;Minutes\nburnt;90\n")
    assert "must be a whole number" in chat.say("minutes\tstate\nsoon\traw")
    chat.say("remove the baked one", "rename the column state to result")
    assert chat.draft.examples[0].table == (("minutes", "result"), ("10", "raw"), ("90", "burnt"))
    assert chat.steps[-1] == "Then the bread is <result>"


@pytest.mark.parametrize(
    "words",
    [
        "for 90 minutes it should be burnt",
        "90 minutes -> burnt",
        "90, burnt",
        "state=burnt, minutes=90",
        "add an example where the dough bakes for 90 minutes and the bread is burnt",
    ],
)
def test_an_example_in_other_words(chat, words):
    chat.say(TIMES, "yes", words)
    assert chat.draft.example_rows == ({"minutes": "90", "state": "burnt"},)


@pytest.mark.parametrize(
    "words",
    [
        "add examples: 10 raw, 90 burnt",
        "add two examples: minutes 10 state raw and minutes 90 state burnt",
        "add these examples:\nminutes 10, state raw\nminutes 90, state burnt",
    ],
)
def test_several_examples_in_one_message(chat, words):
    chat.say(TIMES, "yes", words)
    assert chat.draft.examples[0].table[1:] == (("10", "raw"), ("90", "burnt"))


def test_acceptance_criteria_become_scenarios_with_what_is_lacking_marked(chat, root):
    chat.say(
        "As a baker I want to refuse sales so that nobody is let down.\nAcceptance criteria:\n"
        '- Given the shop is closed, when "Ada" buys 2 pies, then the sale is refused\n'
        '- Given the shop has 5 pies in stock, when "Bo" buys 2 pies, then a zeppelin photographs Saturn'
    )
    assert [line.status == "ready" for line in chat.pending.lines] == [True] * 5 + [False]
    assert "written 2 scenarios" in chat.say("yes")
    chat.say("save", "yes")
    assert features(root)["refuse_sales.feature"].count("Scenario:") == 2


def test_pasted_gherkin_is_no_title(chat):
    chat.say("Scenario: Hats\nGiven the baker wears 2 hats\nThen the sale is refused", "yes")
    assert (chat.draft.title, len(chat.steps)) == ("Hats", 2)


def test_saving_as_a_new_scenario_leaves_the_old_one(chat, root):
    before = features(root)["sales.feature"]
    chat.say("open A quick bake", "make that 12", "save as a new scenario", "yes")
    assert features(root)["sales.feature"].startswith(before)
    assert "A quick bake (copy)" in features(root)["sales.feature"]


def test_a_scenario_that_exists_is_pointed_out(chat):
    said = chat.say(
        "Given the oven is heated to 200 degrees Celsius\nWhen the dough bakes for 10 minutes\n"
        "Then the bread is raw",
        "yes",
    )
    assert "“A quick bake” already has just these steps" in said


def test_cautions_and_doubts_are_shown(chat):
    chat.say(STOCK)
    line = chat.pending.line
    blank = line.offer.blanks[0].changed(doubtful=True, note="“dozens” is taken as 10")
    doubted = line.offer.changed(blanks=(blank,), caution="Another step takes this line.")
    shown = "\n".join(pending_lines(Card(line=line.changed(offers=(doubted,)))))
    assert "Please check count: “dozens” is taken as 10" in shown
    assert "Careful: Another step takes this line." in shown


def test_a_correction_is_learned_listed_and_forgotten(chat, workspace):
    def offered():
        fresh = Tester(workspace)
        fresh.say(request)
        return fresh.pending.line.step.text

    request = "then the till says no"
    first = offered()
    chat.say(request)
    place, other = next(
        each
        for each in enumerate(chat.pending.line.alternatives)
        if not each[1].missing and each[1].text != first
    )
    chat.do(answers.confirm_alternative, place)
    assert offered() == other.text
    assert "the till says no" in chat.say("what have you learned?")
    chat.say("forget what you learned", "yes")
    assert offered() == first


def test_a_change_of_mind_teaches_nothing(chat, workspace):
    chat.say(STOCK, "no, make that 6", "yes")
    assert chat.steps == [STOCK.replace("10", "6")]
    assert workspace.matcher.lessons.all() == []


@pytest.mark.parametrize(
    "message", ["when I save the file", "then the run fails", "the user deletes the last row"]
)
def test_a_step_is_not_taken_for_a_command(sale, message):
    sale.say(message)
    assert isinstance(sale.pending, Card) and sale.steps == list(SALE)
