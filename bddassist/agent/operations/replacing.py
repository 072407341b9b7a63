"""Changing a value wherever the scenario has it: in steps, in tables and in examples."""

from bddassist.agent.offers import bound
from bddassist.agent.operations import details, steps
from bddassist.agent.turn import Turn
from bddassist.scenarios.draft import column_key
from bddassist.scenarios.parts import Step, Table, fill
from step_index.errors import UserError


def replace_everywhere(turn: Turn, old: str, new: str) -> None:
    """Whole values only, so that "pie" leaves "pies" and the steps' own words alone."""
    draft = turn.draft
    if column := next((name for name in draft.variables if column_key(name) == column_key(old)), None):
        _rename_column(turn, column, new.strip("<>"))
        return
    changed = draft.changed(
        steps=[_with_value(turn, step, old, new) for step in draft.steps],
        examples=[block.changed(table=_with_cells(block.table, old, new)) for block in draft.examples],
    )
    if changed == draft:
        raise UserError(f"No step has the value “{old}”.", "Give it just as the scenario has it.")
    details.apply_with_examples(turn, changed, f"changed “{old}” to “{new}” everywhere")


def replace_in_step(turn: Turn, index: int, old: str, new: str) -> None:
    step = _with_value(turn, turn.draft.step(index), old, new)
    if step == turn.draft.step(index):
        raise UserError(f"Step {index + 1} has no value “{old}”.", f"Say “change step {index + 1} to …”.")
    turn.apply(turn.draft.replace_step(index, step), f"changed step {index + 1} to “{step.text}”")


def change_cell(turn: Turn, index: int, row: int, column: int, text: str) -> None:
    table = [list(cells) for cells in turn.draft.step(index).table]
    table[row][column] = text
    steps.set_table(turn, index, table)


def _with_value(turn: Turn, step: Step, old: str, new: str) -> Step:
    step = step.changed(table=_with_cells(step.table, old, new))
    if candidate := bound(turn, step):
        values = {i: new for i, each in enumerate(candidate.values) if _is_same(each.text, old)}
        if values:
            return step.worded(turn.workspace.matcher.with_values(candidate, values).text)
    return step


def _with_cells(table: Table, old: str, new: str) -> Table:
    return (*table[:1], *(tuple(new if _is_same(cell, old) else cell for cell in row) for row in table[1:]))


def _is_same(value: str | None, other: str) -> bool:
    return value is not None and value.casefold() == other.casefold()


def _rename_column(turn: Turn, old: str, new: str) -> None:
    draft = turn.draft
    if new in {*draft.variables, *(name for block in draft.examples for name in block.columns)}:
        raise UserError(f"There is a column called {new} already.", "Choose another name.")
    blocks = [
        block.changed(table=([new if name == old else name for name in block.columns], *block.table[1:]))
        for block in draft.examples
        if block.table
    ]
    placeholder = {old: f"<{new}>"}
    renamed = [step.filled(placeholder) for step in draft.steps]
    changed = draft.changed(steps=renamed, examples=blocks, title=fill(draft.title, placeholder))
    details.apply_with_examples(turn, changed, f"renamed the column {old} to {new}")
