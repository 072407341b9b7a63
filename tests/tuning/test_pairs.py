from collections import Counter
from random import Random

import pytest

from bddassist.llm.loader import ModelLoader
from bddassist.scenarios.example import EXAMPLE
from bddassist.tuning.encoder import batches_for
from bddassist.tuning.gathering import gather
from bddassist.tuning.pairs import Pair, Split
from bddassist.tuning.samples import samples, with_other_values
from bddassist.tuning.vetting import fault_in_meaning, fault_in_words
from bddassist.workspace import Workspace
from step_index.errors import UserError
from tests.llm.stand_in import serving
from tests.tuning.theatre import step

SEATS, LEAD = "the balcony has 120 seats", '"Ada Vale" plays the lead'


def everything(split):
    return [*split.taught, *split.held_out]


@pytest.mark.parametrize(
    ("line", "text", "fault"),
    [
        (SEATS, "there is room for 120 upstairs", None),
        (SEATS, "Upstairs seats 120.", None),
        (LEAD, "the star is Ada Vale", None),
        (LEAD, "the star is “Ada Vale”", None),
        ("the show is not sold out", "the house isn't full", None),
        (SEATS, "there is room for 1200 upstairs", "lost a value"),
        (SEATS, "there is room for 120.5 upstairs", "lost a value"),
        (SEATS, "there is room for -120 upstairs", "lost a value"),
        (LEAD, "the star is Ada Valentine", "lost a value"),
        (SEATS, "", "lost a value"),
        (SEATS, "upstairs has 120 chairs in six rows", "added a value"),
        (LEAD, 'Ada Vale stars in "Hamlet"', "added a value"),
        (SEATS, "The balcony has 120 seats.", "copied the step"),
        (SEATS, "120", "strayed"),
        (SEATS, "Sure! Here is " + "a very " * 8 + "good way to say 120 seats", "strayed"),
        ("the show is not sold out", "every ticket has been bought", "said the opposite"),
    ],
)
def test_a_rewording_keeps_the_values_and_changes_the_words(theatre, line, text, fault):
    assert fault_in_words(text, step(theatre, line)) == fault


def test_a_rewording_that_is_surely_another_step_is_thrown_out(theatre):
    assert fault_in_meaning(SEATS, step(theatre, LEAD), theatre.matcher) == "meant another step"


def test_each_step_gets_three_rewordings_and_rules_make_up_for_bad_ones(theatre):
    def reword(messages):
        line = messages[-1]["content"]
        opening = messages[0]["content"].split(", ")[1].split(".")[0]
        return f"{opening}, {line}" if "balcony" in line else line

    with serving(reword) as server:
        split, rejected = gather(theatre, ModelLoader(server.url).wait())
    pairs = everything(split)
    assert set(Counter(pair.step.definition for pair in pairs).values()) == {3}
    assert {pair.step.definition for pair in pairs} == set(theatre.project.definitions)
    assert [pair.step.definition.function for pair in pairs if pair.source == "model"] == ["balcony"] * 3
    assert all(value.text in pair.request for pair in pairs for value in pair.step.values)
    assert rejected == {"copied the step": 5 * (len(theatre.project.definitions) - 1)}


def test_rewordings_outlast_a_server_that_fails(theatre):
    with serving(lambda _: "hello" if len(server.requests) < 8 else (400, {})) as server:
        model = ModelLoader(server.url).wait()
        ready = len(server.requests)
        with pytest.raises(UserError):
            gather(theatre, model, most_steps=3)
        server.answer = lambda _: "hello"
        answered = [request["messages"] for request in server.requests[ready:7]]
        model = ModelLoader(server.url).wait()
        server.requests.clear()
        gather(theatre, model, most_steps=3)
    assert answered and server.requests
    assert not [request for request in server.requests if request["messages"] in answered]


def test_corrections_are_pairs_unless_their_step_is_gone(theatre):
    theatre.matcher.learn("80 up in the gods", step(theatre, "the balcony has 80 seats"))
    theatre.matcher.learn("strike", step(theatre, "the scenery is taken down"))
    file = theatre.project.root / "features/steps/stage.py"
    file.write_text(file.read_text("utf-8").replace("is taken down", "is painted over"), "utf-8")
    theatre.refresh()
    corrections = [pair for pair in everything(gather(theatre, None)[0]) if pair.source == "correction"]
    assert [(pair.request, pair.step.text) for pair in corrections] == [
        ("80 up in the gods", "the balcony has 80 seats")
    ]


def test_other_values_leave_the_wording_alone(theatre):
    seats = step(theatre, "the balcony has 8 seats")
    entry = theatre.index.entry(seats.definition.id)
    other = with_other_values("row 18 has 8, upstairs", seats, entry, Random(0))
    assert (
        other != "row 18 has 8, upstairs" and other.startswith("row 18 has ") and other.endswith(", upstairs")
    )


@pytest.fixture(scope="module")
def racing():
    return Workspace(EXAMPLE)


def test_every_step_of_the_example_gets_lines_that_bind_to_it(racing):
    for entry in racing.index.entries:
        lines = samples(entry, racing.project, 3)
        assert [racing.project.bind(line.type, line.text).definition for line in lines] == [
            entry.definition
        ] * 3


def test_nothing_held_out_is_trained_on(racing):
    split, _ = gather(racing, None)
    assert 0.15 < len(split.held_out) / len(everything(split)) < 0.4
    assert split.unseen and not split.unseen & {pair.step.definition for pair in split.taught}
    batches = batches_for(split, racing.index)
    texts = {text for batch in batches for pair in batch for text in pair}
    assert not texts & {pair.request for pair in split.held_out}
    assert not texts & {view for d in split.unseen for view in racing.index.entry(d.id).views}
    assert all(len({text for _, text in batch}) == len(batch) for batch in batches)


def test_a_pair_stays_on_its_side_when_others_join(racing):
    first, _ = gather(racing, None)
    echoes = [Pair(f"{pair.request.upper()} 7!", pair.step, "model") for pair in everything(first)]
    others = [Pair(f"by the way {pair.request}", pair.step, "model") for pair in first.taught]
    second = Split.of([*others, *everything(first), *echoes], racing.project.definitions)
    assert set(first.held_out) < set(second.held_out) and set(first.taught) < set(second.taught)
    assert not set(echoes) & set(everything(second))
