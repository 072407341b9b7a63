"""Requests that are known by the scenario's own values: "change Ada to Bo everywhere"."""

import re
from collections.abc import Iterator

from bddassist.agent import references, rows
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers, details, replacing
from bddassist.agent.pending import Proposal
from bddassist.agent.routing.readings import without_courtesies
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from bddassist.matching.request import unquoted
from bddassist.scenarios.draft import column_key

_EVERYWHERE = re.compile(
    r"(?i),? (?:everywhere|throughout|all over|(?:in|for) (?:all|every|each|both|the whole)(?: \w+){1,3})$"
    r"|(?<= )(?:all(?: the)?|every|each) (?:(?:occurrence|mention|instance)s? of )?"
    r"|(?<= )(?:the )?(?:column|placeholder) |(?<=\S) (?:column|placeholder)(?= )"
)
_SWAPS = (
    r"(?:change|replace|swap|switch|rename|turn) (?:the )?(?P<old>.+?) (?:to|with|for|by|into) (?P<new>.+)",
    r"(?:use|put|make it) (?P<new>.+?) (?:instead of|rather than|in place of) (?P<old>.+)",
)
_IN_STEP = re.compile(r"(?i)^in (?:step \d+|the \w+ step),? | in (?:step \d+|the \w+ step)$")
_CELL = re.compile(
    r"(?i)(?:(?:no|actually|oops),? )?(?:change |set |update |make )?"
    r"(?P<cell>.+?) (?:to|should be) (?P<new>.+)"
)


def _pairs(words: str) -> Iterator[tuple[str, str]]:
    for found in filter(None, (re.fullmatch(form, words, re.IGNORECASE) for form in _SWAPS)):
        yield unquoted(found["old"]), unquoted(found["new"])


def _swap(turn: Turn, message: str) -> tuple[str, str] | None:
    """Without a word such as "everywhere", "rename a.txt to b.txt" may be the product's doing."""
    words, is_marked = _EVERYWHERE.subn("", without_courtesies(message).rstrip(".!?"))
    for old, new in _pairs(words):
        if _is_shared_by_waiting_lines(turn, old) and (is_marked or not re.search(r"\d", old)):
            return old, new
        texts = " ".join(str(part) for step in turn.draft.steps for part in (step.text, step.table))
        is_there = re.search(rf"(?i)(?<!\w){re.escape(old)}(?!\w)", f"{texts} {turn.draft.example_rows}")
        is_name = not turn.pending and not re.search(r"\d", old) and _is_a_value(turn, old)
        if is_there and (
            is_marked or old[:1] == "<" or (is_name and turn.match(message).status == "missing")
        ):
            return old, new
    return None


def _is_shared_by_waiting_lines(turn: Turn, text: str) -> bool:
    offers = (line.offer for line in answers.waiting_lines(turn) if line.offer)
    return sum(any(blank.text == text for blank in offer.blanks) for offer in offers) > 1


def _is_a_value(turn: Turn, text: str) -> bool:
    found = filter(None, (bound(turn, step) for step in turn.draft.steps))
    return any(value.text == text for candidate in found for value in candidate.values)


def _swap_in_step(turn: Turn, message: str) -> tuple[str, str, str] | None:
    """The words that name the step, the old value and the new."""
    words = without_courtesies(message).rstrip(".!?")
    if (step := _IN_STEP.search(words)) and not isinstance(turn.pending, Proposal):
        pairs = _pairs(words.replace(step[0], ""))
        return next(((step[0], old, new) for old, new in pairs if _is_a_value(turn, old)), None)
    return None


@tool(claims=lambda turn, message: bool(_swap_in_step(turn, message)))
def replace_in_step(turn: Turn, message: str) -> None:
    swap = _swap_in_step(turn, message)
    assert swap
    replacing.replace_in_step(turn, references.one_step(turn, swap[0], turn.draft.steps), *swap[1:])


@tool(claims=lambda turn, message: bool(_swap(turn, message)))
def replace_in_words(turn: Turn, message: str) -> None:
    swap = _swap(turn, message)
    assert swap
    if _is_shared_by_waiting_lines(turn, swap[0]):
        answers.replace_value(turn, *swap)
    else:
        replacing.replace_everywhere(turn, *swap)


@tool()
def replace_everywhere(turn: Turn, old: str, new: str) -> None:
    replacing.replace_everywhere(turn, old, new)


def _cells(turn: Turn, message: str) -> Iterator[tuple[int | None, int, int, str]]:
    """Step (None for the examples), row, column and new text, for "change the price of pies to 5"."""
    found = _CELL.fullmatch(without_courtesies(message).rstrip(".!"))
    if not found or not re.search(r"(?i)\b(?:of|for|in)\b|[’']s\b", found["cell"]):
        return
    tables = [(index, step.table) for index, step in enumerate(turn.draft.steps) if step.table]
    for index, table in [*tables, *((None, block.table) for block in turn.draft.examples[:1] if block.table)]:
        named = rows.rows_named(found["cell"], table[1:])
        for column in rows.named_columns(found["cell"], table[0])[:1] if len(named) == 1 else ():
            place = [column_key(name) for name in table[0]].index(column_key(column))
            yield index, named[0] + 1, place, unquoted(found["new"])


@tool(claims=lambda turn, message: "example" not in message and any(_cells(turn, message)))
def change_cell(turn: Turn, message: str) -> None:
    index, row, column, text = next(_cells(turn, message))
    if index is None:
        details.change_example(turn, row - 1, {turn.draft.examples[0].columns[column]: text})
    else:
        replacing.change_cell(turn, index, row, column, text)
