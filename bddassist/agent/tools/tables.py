"""Outlines and their examples, data tables, and blocks of text."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import dropwhile

from bddassist.agent import references, rows
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers, details, steps
from bddassist.agent.pending import Card, Question
from bddassist.agent.routing.readings import Reading
from bddassist.agent.sentences import TYPES, split_keyword, subject
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from bddassist.scenarios.draft import column_key
from bddassist.scenarios.tables import looks_like_table, read_table
from step_index.errors import UserError

_NO_NEW_ROW = re.compile(
    r"(?i)\||\b(?:remove|delete|drop|change|replace|edit|update|fix|step|scenario|columns?)\b|<\w+>$"
)
_BARE_ROW = re.compile(r"(?=.*\d)[\w.-]+(?:(?:[,;]| and) [\w.-]+)+")
# The last value may go without its column's name, as in "with 90 minutes it's burnt".
_OUTCOME = re.compile(
    r"(?i)\d.*(?:,|[-=]>|→|\bgiv(?:es?|ing)"
    r"|\b(?:it|the \w+)(?:[’']s| is| (?:should|will) be| comes out)) \S+$"
)


@tool()
def make_outline(turn: Turn, text: str = "") -> None:
    """Turn the scenario into an outline, to try it with several sets of values."""
    names = [re.sub(r"(?i)^the ", "", name) for name in re.split(r",\s*(?:and\s+)?|\s+and\s+", text) if name]
    details.make_outline(turn, [name for name in names if name.lower() not in ("it", "this", "values")])


def _is_a_row(turn: Turn, message: str) -> bool:
    """Words that give every column a value are an example, however they begin."""
    columns = turn.draft.placeholders
    if len(columns) < 2 or _NO_NEW_ROW.search(message) or _is_a_grid(turn, message):
        return False
    unnamed = len(columns) - len(rows.named_columns(message, columns))
    is_bare = bool(_BARE_ROW.fullmatch(message)) and not turn.pending
    if unnamed > bool(_OUTCOME.search(message)) and not is_bare:
        return False
    try:
        row, *_ = rows.read_rows(message, columns)
    except UserError:
        return False
    return split_keyword(message)[0] not in TYPES and not any(value in columns for value in row.values())


def _has_rows(turn: Turn, reading: Reading) -> bool:
    has_table = any(step.table for step in turn.draft.steps) or isinstance(turn.pending, Question)
    return (
        bool(turn.draft.placeholders)
        or has_table
        or bool({"example", "examples"}.intersection(reading.words))
    )


@tool(applies=_has_rows, claims=_is_a_row)
def add_example(turn: Turn, text: str = "") -> None:
    """Add one row of example values to the outline, as in "minutes 10, state raw"."""
    if text.startswith("|") or _is_a_grid(turn, text):
        add_table(turn, text)
        return
    index = details.step_for_table(turn)
    if index is None and not turn.draft.placeholders:
        details.make_outline(turn)
    columns = details.expected_columns(turn)
    if not text:
        turn.ask(f"Which values? I need: {', '.join(columns)}.", "add_example")
    elif index is None:
        details.add_examples(turn, [_example(turn, row) for row in rows.read_rows(text, columns)])
    else:
        table = turn.draft.step(index).table or (columns,)
        steps.set_table(turn, index, (*table, *_cells(text, columns)))


def _is_a_grid(turn: Turn, text: str) -> bool:
    """Lines that each name their columns are rows in words, and not cells under a header."""
    return "\n" in text and not rows.named_columns(text.rpartition("\n")[2], turn.draft.placeholders)


def _cells(text: str, columns: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(row.values()) for row in rows.read_rows(text, columns)]


def _example(turn: Turn, row: Mapping[str, str]) -> dict[str, str]:
    return {column: _as_the_step_takes_it(turn, column, value) for column, value in row.items()}


def _as_the_step_takes_it(turn: Turn, column: str, value: str) -> str:
    """Number words and other units are understood here as they are in a step, and so are its own words."""
    step = next((step for step in turn.draft.steps if column in step.placeholders), None)
    candidate = bound(turn, step) if step else None
    texts = [each.text for each in candidate.values] if candidate else []
    if candidate is None or f"<{column}>" not in texts:
        return value
    slot, lead = texts.index(f"<{column}>"), candidate.text.partition(f"<{column}>")[0].lower().split()
    own = " ".join(dropwhile(lambda word: word.lower() in lead, value.split(" "))) or value
    with suppress(UserError):  # the check of the whole row says what is wrong with it
        return turn.workspace.matcher.with_values(candidate, {slot: own}).values[slot].text or own
    return value


def _rows_at_hand(turn: Turn) -> Sequence[Sequence[str]]:
    index = details.step_for_table(turn)
    table = () if index is None else turn.draft.step(index).table
    return table[1:] or [tuple(row.values()) for row in turn.draft.example_rows]


def _names_a_row(turn: Turn, reading: Reading) -> bool:
    known = _rows_at_hand(turn)
    is_row = bool({"row", "example", "examples", "case"}.intersection(reading.words))
    return bool(known) and (is_row or bool(rows.rows_named(reading.text, known)))


@tool(applies=_names_a_row, for_model=False)
def remove_example(turn: Turn, message: str, text: str = "") -> None:
    index = details.step_for_table(turn)
    table = () if index is None else turn.draft.step(index).table
    known = _rows_at_hand(turn)
    count, named = len(known), rows.rows_named(text, known)
    found = named or references.places(message, count) or ([] if text else [count - 1])
    if not found or len(named) > 1:
        raise UserError("I cannot tell which row you mean.", f"Name it by its number, from 1 to {count}.")
    row = found[0]
    if index is None or not table:
        details.remove_example(turn, row)
    elif 0 <= row < count:
        steps.set_table(turn, index, table[: row + 1] + table[row + 2 :])
    else:
        raise UserError(f"There is no row {row + 1}.", f"The table has {count}.")


@tool(
    applies=lambda turn, reading: bool(
        turn.draft.example_rows and {"example", "row"}.intersection(reading.words)
    ),
    for_model=False,
)
def change_example(turn: Turn, step: str, text: str = "") -> None:
    [index, *_] = references.places(step, len(turn.draft.example_rows)) or [len(turn.draft.example_rows) - 1]
    columns = rows.named_columns(text, turn.draft.placeholders) or turn.draft.placeholders
    details.change_example(turn, index, _example(turn, rows.read_row(text, columns)))


def _is_a_table(turn: Turn, message: str) -> bool:
    return looks_like_table(message) and (
        message.startswith("|") or bool(details.expected_columns(turn)) or "\t" in message
    )


def _may_be_rows(turn: Turn, reading: Reading) -> bool:
    """The answer to "type the rows" may just as well be the next step."""
    return (
        reading.text != reading.lead or bool(re.search(r"[,;|\t]", reading.text)) or not subject(reading.text)
    )


@tool(applies=_may_be_rows, claims=_is_a_table, for_model=False)
def add_table(turn: Turn, text: str = "") -> None:
    columns = details.expected_columns(turn)
    if not text:
        turn.ask(f"Type or paste the rows{': ' * bool(columns)}{', '.join(columns)}.", "add_table")
        return
    table = read_table(text, columns)
    names = rows.named_columns(" | ".join(table[0]), columns)
    is_in_words = len(table[0]) == 1 < len(columns)
    if not columns or ("\n" in text and (names or len(table[0]) != len(columns)) and not is_in_words):
        details.place_table(turn, table)
    elif "\n" in text and not is_in_words:
        _append(turn, (columns, *table))
    elif {column_key(cell) for cell in table[0]} == set(map(column_key, columns)):
        turn.ask("And the rows?", "add_table")
    else:
        _append(turn, (columns, *_cells(text, columns)))


def _append(turn: Turn, table: tuple[tuple[str, ...], ...]) -> None:
    index = details.step_for_table(turn)
    if isinstance(turn.pending, Card):
        old = turn.pending.line.wish.table
    else:
        old = () if index is None else turn.draft.step(index).table
    details.place_table(turn, (*old, *table[1:]) if old else table)


@tool(claims=lambda turn, message: message.startswith('"""'), for_model=False)
def add_text_block(turn: Turn, step: str = "", text: str = "") -> None:
    if not text:
        turn.ask("What should the text say?", "add_text_block", step=step)
        return
    body = re.sub(r'(?s)\A"""(?:\w*\n)?(.*?)\n?\s*"""\Z', r"\1", text)
    if isinstance(turn.pending, Card):
        answers.attach(turn, doc_string=body)
        return
    all_steps = turn.draft.steps
    takers = [
        i
        for i, each in enumerate(all_steps)
        if (found := bound(turn, each)) and found.definition.takes_doc_string
    ]
    named = references.places(step, len(all_steps)) if step != text else []
    [index, *_] = named or takers[-1:] or [references.one_step(turn, "", all_steps)]
    steps.set_doc_string(turn, index, body)
