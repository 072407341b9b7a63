"""Examples and data tables: edited in a grid, pasted, or uploaded from a spreadsheet."""

from collections.abc import Callable, Sequence

import streamlit as st

from bddassist.agent.operations import answers, details, steps
from bddassist.scenarios.draft import Section
from bddassist.scenarios.numbers import plain_numbers
from bddassist.scenarios.parts import Table
from bddassist.scenarios.tables import read_table, read_table_file
from bddassist.web import session
from bddassist.web.chat.dialogs import succeeds, waiting_line
from bddassist.web.markup import note, show, show_error
from step_index.errors import UserError

SHEET_TYPES = ["csv", "tsv", "txt", "xlsx"]
SPARE_ROWS = 2
SPARE_COLUMNS = 2

Apply = Callable[[Table], bool]  # whether the table was accepted


@st.dialog("Examples", width="medium")
def examples(block: int) -> None:
    draft = session.chat().draft
    table = draft.examples[block].table if block < len(draft.examples) else ()
    header = table[0] if table else ()
    lacking = tuple(name for name in draft.placeholders if name not in header)
    rows = tuple(row + ("",) * len(lacking) for row in table[1:])
    _editor(
        header + lacking,
        rows,
        edited=lambda table: succeeds(details.set_examples, table, block),
        brought=lambda table: succeeds(details.import_examples, table),
    )


@st.dialog("The step’s table", width="medium")
def for_line(number: int) -> None:
    line = waiting_line(number)
    columns = line.offer.table_columns if line.offer else ()
    _data_table(line.step.table, columns, lambda table: succeeds(answers.attach, table, None, number))


@st.dialog("The step’s table", width="medium")
def for_step(index: int, section: Section, columns: tuple[str, ...]) -> None:
    table = session.chat().draft.step(index, section).table
    _data_table(table, columns, lambda table: succeeds(steps.set_table, index, table, section))


def _data_table(table: Table, known: tuple[str, ...], apply: Apply) -> None:
    # Only under the known columns is the first row sure to be a header that needs no editing.
    header, rows = (known, table[1:]) if known and table[:1] in ((), (known,)) else ((), table)
    _editor(header, rows, apply, lambda table: apply(plain_numbers(table)))


def _editor(header: tuple[str, ...], rows: Table, edited: Apply, brought: Apply) -> None:
    grid, paste, upload = st.tabs(["Edit", "Paste", "Upload"])
    with grid:
        table = _grid(header, rows)
        if st.button("Apply", type="primary") and edited(table):
            st.rerun()
    with paste, st.form("paste", border=False):
        text = st.text_area("Cells copied from a spreadsheet, with their header", height=180)
        if st.form_submit_button("Use these rows", type="primary"):
            _bring(lambda: read_table(text, header), brought)
    with upload:
        file = st.file_uploader("A spreadsheet", SHEET_TYPES)
        if st.button("Use this file", type="primary", disabled=not file) and file:
            _bring(lambda: read_table_file(file.name, file.getvalue(), header), brought)


def _bring(read: Callable[[], Table], apply: Apply) -> None:
    try:
        if apply(read()):
            st.rerun()
    except UserError as error:
        show_error(error)


def _grid(header: tuple[str, ...], rows: Table) -> Table:
    if not header:
        show(note("The first row usually names the columns. Empty rows and columns are left out.", "quiet"))
    labels = header or (" ",) * (max(map(len, rows), default=1) + SPARE_COLUMNS)
    padded = [row + ("",) * (len(labels) - len(row)) for row in (*rows, *[()] * SPARE_ROWS)]
    # Columns go by number, since names can repeat.
    columns: dict[str, Sequence[str | None]] = st.data_editor(
        {f"c{number}": [row[number] for row in padded] for number in range(len(labels))},
        column_config={
            f"c{number}": st.column_config.TextColumn(label) for number, label in enumerate(labels)
        },
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
    )
    kept = [[cell or "" for cell in cells] for cells in columns.values() if header or any(cells)]
    filled = tuple(row for row in zip(*kept, strict=True) if any(row))
    return (header, *filled) if header else filled
