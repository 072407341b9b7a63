"""Titles, story, tags and examples."""

from collections.abc import Mapping, Sequence

from bddassist.agent import guide
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers, steps
from bddassist.agent.pending import Card, Question
from bddassist.agent.stories import with_story
from bddassist.agent.turn import Turn
from bddassist.scenarios import outlines, sheets
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.numbers import plain_numbers
from bddassist.scenarios.parts import Table
from bddassist.scenarios.tables import read_table_file
from step_index.errors import UserError


def set_title(turn: Turn, text: str) -> None:
    draft = turn.draft.changed(title=text)
    turn.apply(draft, f"named the scenario “{draft.title}”")


def set_feature_title(turn: Turn, text: str) -> None:
    draft = turn.draft.changed(feature_title=text)
    turn.apply(draft, f"named the feature “{draft.feature_title}”")


def set_story(turn: Turn, text: str) -> None:
    """Also proposes the titles that are still blank."""
    before, draft = turn.draft, with_story(turn.draft, text)
    turn.change(draft, "noted the story")
    names = (("feature", before.feature_title, draft.feature_title), ("scenario", before.title, draft.title))
    proposed = [f"the {kind} “{new}”" for kind, old, new in names if new != old]
    titles = (
        f" I have called {guide.listed(proposed)}; tell me if you prefer other titles." if proposed else ""
    )
    turn.say(f"Thank you, I have noted the story.{titles} {guide.what_next(draft)}")


def set_description(turn: Turn, text: str) -> None:
    turn.apply(turn.draft.changed(description=text), f"{'noted' if text else 'removed'} the description")


def set_rule(turn: Turn, text: str | None) -> None:
    change = f"put the scenario under the rule “{text}”" if text else "taken the scenario out of its rule"
    turn.apply(turn.draft.under_rule(text or None), change)


def set_tags(turn: Turn, tags: Sequence[str]) -> None:
    draft = turn.draft.changed(tags=tags)
    turn.apply(draft, f"tagged the scenario {' '.join(draft.tags)}" if draft.tags else "removed its tags")


def set_feature_tags(turn: Turn, tags: Sequence[str]) -> None:
    draft = turn.draft.changed(feature_tags=tags)
    names = " ".join(draft.feature_tags)
    turn.apply(draft, f"tagged the feature {names}" if names else "removed the feature’s tags")


def make_outline(turn: Turn, values: Sequence[str] = ()) -> None:
    answers.require_steps(turn)
    draft = outlines.make_outline(turn.project, turn.draft, values)
    turn.change(draft, "made it an outline")
    turn.say(f"It is an outline now. Give me examples with {guide.listed(draft.placeholders)}, or a table.")


def add_examples(turn: Turn, rows: Sequence[Mapping[str, str]]) -> None:
    told = "; ".join(guide.listed([f"{name} {value}" for name, value in row.items()]) for row in rows)
    apply_with_examples(
        turn, turn.draft.add_example(*rows), f"added the example{'s' * (len(rows) > 1)} with {told}"
    )


def change_example(turn: Turn, index: int, values: Mapping[str, str]) -> None:
    """Rows are counted through all blocks."""
    row = index
    for number, block in enumerate(turn.draft.examples):
        if 0 <= row < len(block.rows):
            table = list(block.table)
            table[row + 1] = tuple({**block.rows[row], **values}[column] for column in block.columns)
            apply_with_examples(turn, turn.draft.with_examples(table, number), f"changed example {index + 1}")
            return
        row -= len(block.rows)
    raise UserError(f"There is no example {index + 1}.", f"The scenario has {len(turn.draft.example_rows)}.")


def remove_example(turn: Turn, index: int) -> None:
    turn.apply(turn.draft.remove_example(index), f"removed example {index + 1}")


def set_examples(turn: Turn, table: Sequence[Sequence[str]], block: int = 0) -> None:
    apply_with_examples(turn, turn.draft.with_examples(table, block), "changed the examples")


def import_examples(turn: Turn, table: Table) -> None:
    draft = sheets.import_examples(turn.project, turn.draft, table)
    added = len(draft.example_rows) - len(turn.draft.example_rows)
    turn.apply(draft, f"added {guide.count(added, 'example')}")


def upload_table(turn: Turn, name: str, data: bytes) -> None:
    place_table(turn, read_table_file(name, data, expected_columns(turn)))


def place_table(turn: Turn, table: Table) -> None:
    """Under the step that is waiting for a table, or else among the examples."""
    if _card_takes_table(turn):
        answers.attach(turn, plain_numbers(table))
    elif (index := step_for_table(turn)) is not None:
        steps.set_table(turn, index, plain_numbers(table))
    else:
        import_examples(turn, table)


def expected_columns(turn: Turn) -> tuple[str, ...]:
    if _card_takes_table(turn):
        return answers.line_at(turn, 0).offers[0].table_columns
    if (index := step_for_table(turn)) is None:
        return turn.draft.placeholders
    step = turn.draft.step(index)
    candidate = bound(turn, step)
    return step.table[0] if step.table else candidate.definition.table_columns if candidate else ()


def step_for_table(turn: Turn) -> int | None:
    """The latest step that takes a table, and preferably lacks it. In an outline, examples come first."""
    asked = isinstance(turn.pending, Question) and turn.pending.call.tool == "add_table"
    takers = [
        (not step.table, index)
        for index, step in enumerate(turn.draft.steps)
        if step.table or ((candidate := bound(turn, step)) and candidate.definition.takes_table)
    ]
    if not takers:
        return None
    lacks_table, index = max(takers)
    return index if asked or lacks_table or not turn.draft.placeholders else None


def _card_takes_table(turn: Turn) -> bool:
    return isinstance(card := turn.pending, Card) and bool(card.line.offer and card.line.offer.takes_table)


def apply_with_examples(turn: Turn, draft: Draft, change: str) -> None:
    if draft.example_rows and (faults := outlines.example_faults(turn.project, draft)):
        raise UserError(" ".join(faults[:3]), "The examples are as they were.")
    turn.apply(draft, change)
