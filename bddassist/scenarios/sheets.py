"""Fills an outline's examples from a spreadsheet's table."""

import re
from collections.abc import Sequence

from bddassist.scenarios.draft import Draft, column_key
from bddassist.scenarios.numbers import plain_numbers
from bddassist.scenarios.parts import Table
from bddassist.scenarios.tables import UNIT
from bddassist.scenarios.templates import Template, refuse, row_faults, template_of
from step_index.errors import UserError
from step_index.project import Project


def import_examples(project: Project, draft: Draft, table: Table) -> Draft:
    """Adds a sheet's rows. Its columns are found by name, and those that fill nothing are left out."""
    if not draft.variables:
        raise UserError(
            "This scenario has no <placeholders> for the table to fill.", "Make it an outline first."
        )
    if len(table) < 2:
        raise UserError(
            "The table has no rows below its header.", "Give column names, then a row for each example."
        )
    indexes = {name: _index_of(name, table[0], draft) for name in draft.variables}
    needed = draft.placeholders or draft.variables
    if lacking := [name for name in needed if indexes[name] is None]:
        raise UserError(
            f"There is no column called {' or '.join(lacking)}. The header reads: {', '.join(table[0])}.",
            f"Name the columns {', '.join(needed)}.",
        )
    found = {name: index for name, index in indexes.items() if index is not None}
    sheet = (tuple(found), *(tuple(row[index] for index in found.values()) for row in table[1:]))
    templates = [template for step in draft.steps if (template := template_of(project, draft, step))]
    numeric = {name for name in found if any(_takes_numbers(project, each, name) for each in templates)}
    rows = [
        {name: _fitted(cell, name, templates) for name, cell in zip(found, cells, strict=True)}
        for cells in plain_numbers(sheet, numeric)[1:]
    ]
    refuse(row_faults(project, draft, rows, "Row"))
    return draft.add_example(*rows)


def _index_of(name: str, header: Sequence[str], draft: Draft) -> int | None:
    found = [i for i, cell in enumerate(header) if cell == name]
    found = found or [i for i, cell in enumerate(header) if column_key(cell) == column_key(name)]
    found = found or [
        i for i, cell in enumerate(header) if column_key(UNIT.sub("", cell)) == column_key(name)
    ]
    if len(found) > 1:
        raise UserError(f"The table has {len(found)} columns called {name}.", "Keep one of them.")
    if found and column_key(header[found[0]]) != column_key(name) and (unit := UNIT.search(header[found[0]])):
        words = " ".join(step.text for step in draft.steps if name in step.placeholders)
        if not re.search(rf"(?<!\w){re.escape(unit[1])}", words, re.IGNORECASE):
            raise UserError(
                f"The column “{header[found[0]]}” is in {unit[1]}, which “{words}” does not mention.",
                f"Give its values in the step's own unit, and call the column {name}.",
            )
    return found[0] if found else None


def _takes_numbers(project: Project, template: Template, name: str) -> bool:
    """By its type or, where it has none, by all that the project's scenarios put there."""
    seen = project.values_seen(template.definition)
    return any(
        slot.kind in ("integer", "number")
        or (bool(seen[index]) and all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in seen[index]))
        for index, slot in template.slots_of(name)
    )


def _fitted(cell: str, name: str, templates: Sequence[Template]) -> str:
    """Undoes what spreadsheets do by themselves: 12 as 12.0, 12.0 as 12, and a capital first letter."""
    for slot in (slot for each in templates for _, slot in each.slots_of(name) if not slot.accepts(cell)):
        spellings = [choice for choice in slot.choices if choice.casefold() == cell.casefold()]
        spellings += [re.sub(r"^(-?\d+)\.00?$", r"\1", cell), re.sub(r"^(-?\d+)$", r"\1.0", cell)]
        return next(filter(slot.accepts, spellings), cell)
    return cell
