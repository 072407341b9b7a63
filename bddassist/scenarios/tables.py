"""Tables as people paste or upload them from a spreadsheet."""

import csv
import datetime
import io
import math
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from bddassist.scenarios.draft import column_key
from bddassist.scenarios.parts import Table
from step_index.errors import UserError

MOST_ROWS = 1000
MOST_BYTES = 20_000_000  # of a file, and of a workbook once unpacked
SEPARATORS = "\t;,"  # on a tie the earlier wins: commas also occur inside numbers and sentences
UNIT = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]$")  # as in the header "mass (kg)"

TOO_MANY_ROWS = (f"The table has more than {MOST_ROWS} rows.", "Keep the rows that matter.")

Rows = list[list[str]]


def read_table(text: str, columns: Sequence[str] = ()) -> Table:
    """The header and rows, as text. The names expected in `columns` help to find the header."""
    return _table(_split(text, columns), columns)


def read_table_file(name: str, data: bytes, columns: Sequence[str] = ()) -> Table:
    _require_small(name, len(data))
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        sheets = [sheet for sheet in _sheets(name, data) if sheet]
        return _table(max(sheets, key=lambda rows: _best_match(rows, columns), default=[]), columns)
    if suffix in (".xls", ".ods", ".numbers"):
        raise UserError(f"{suffix} files cannot be read.", "Save it as .xlsx or CSV, or paste the cells.")
    try:
        return read_table(data.decode("utf-8"), columns)
    except UnicodeDecodeError as error:
        raise UserError(
            f"{name} is not UTF-8 text.", 'Save it as "CSV UTF-8" or .xlsx, or paste the cells.'
        ) from error


def looks_like_table(text: str) -> bool:
    """Several lines of short cells, as against sentences that happen to hold commas."""
    try:
        rows = _split(text, ())[:MOST_ROWS]  # one that is too long is still a table
        table = _table(rows, ())
    except UserError:
        return False
    if len(table) < 2 or text.lstrip().startswith("|"):
        return text.lstrip().startswith("|")
    full = [row for row in table if sum(map(bool, row)) > 1]
    is_step = re.compile(r"(given|when|then|and|but)\s", re.IGNORECASE).match
    return (
        len(full) > max(1, len(rows) / 3)
        and all(len(cell.split()) <= 4 for cell in table[0])
        and not any(is_step(cell) for row in rows[: len(rows) - len(table) + 1] for cell in row)
    )


def _require_small(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"{name} holds more than {MOST_BYTES // 1_000_000} MB.",
            "Copy the rows that matter to a new file.",
        )


def _split(text: str, columns: Sequence[str]) -> Rows:
    if text.count("\n") > MOST_ROWS * 20:  # most could be empty, or breaks within a cell
        raise UserError(*TOO_MANY_ROWS)
    text = re.sub(r"(?m)^(```\w*|\"?sep=.\"?)[ \t]*\r?$", "", text.removeprefix("\ufeff"))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if lines and lines[-1].startswith("|"):
        return _tidy(
            [_pipe_cells(line) for line in lines if not re.fullmatch(r"(\|\s*:?--+:?\s*)+\|?", line)]
        )
    if re.search(r'(?m)(^|[,;\t])"', re.sub(r'(?m)(^|[,;\t]) *"(?:[^"]|"")*+"', r"\1…", text)):
        raise UserError(
            "A cell of the table opens a quote that is never closed.", "Close it, or take it out."
        )
    try:
        readings = [
            _tidy(list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)))
            for separator in SEPARATORS
        ]
    except csv.Error as error:
        raise UserError(f"The table cannot be read: {error}.", "Save it again as CSV or .xlsx.") from error
    if len(columns) == 1 and all(
        any(len(r) == 1 and _matches(r, columns) for r in rows) for rows in readings
    ):
        return readings[0]  # one column, whose commas separate nothing
    return max(readings, key=lambda rows: (_best_match(rows, columns), _regularity(rows)))


def _pipe_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
    return [cell.replace("\\|", "|") for cell in cells]


def _tidy(rows: Rows) -> Rows:
    """Without empty rows, and without the empty cells that end a row."""
    tidy = [[unicodedata.normalize("NFC", cell).strip(" \0").strip() for cell in row] for row in rows]
    for row in tidy:
        while row and not row[-1]:
            row.pop()
    return [row for row in tidy if row]


def _regularity(rows: Rows) -> int:
    """How many rows share the commonest number of cells above one."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _matches(row: Sequence[str], columns: Sequence[str]) -> int:
    keys = {column_key(name) for cell in row for name in (cell, UNIT.sub("", cell))}
    return len(keys & {column_key(column) for column in columns})


def _best_match(rows: Rows, columns: Sequence[str]) -> int:
    return max((_matches(row, columns) for row in rows), default=0)


def _table(rows: Rows, columns: Sequence[str]) -> Table:
    if not rows:
        raise UserError("The table is empty.", "Give a row of column names, then the rows.")
    header, *body = rows[_header_index(rows[:MOST_ROWS], columns) :]
    if len(body) > MOST_ROWS:
        raise UserError(*TOO_MANY_ROWS)
    for number, row in enumerate(body, 1):
        if len(row) > len(header):
            raise UserError(
                f"Row {number} has {len(row)} cells, but the header names {len(header)} columns.",
                "Name every column, and put a value that holds the separator (such as 1,5) in quotes.",
            )
    body = [row + [""] * (len(header) - len(row)) for row in body]
    if _ends_in_total(body):
        body.pop()
    return tuple(zip(*(column for column in zip(header, *body, strict=True) if any(column)), strict=True))


def _header_index(rows: Rows, columns: Sequence[str]) -> int:
    """Titles and export details above the header fill fewer cells than the rows below them."""
    if _best_match(rows, columns):
        return max(range(len(rows)), key=lambda i: (_matches(rows[i], columns), len(rows[i])))
    filled = [sum(map(bool, row)) for row in rows]
    usual = max(filled[len(rows) // 2 :])
    for index, row in enumerate(rows):
        # Names that are too few for the rows below are still the header, and a fault to report.
        is_names = filled[index] == len(row) > 1 and not any(re.search(r"\d|:$", cell) for cell in row)
        is_above_numbers = any(cell.isdecimal() for below in rows[index + 1 : index + 2] for cell in below)
        if filled[index] >= usual or (is_names and is_above_numbers):
            return index
    return 0


def _ends_in_total(body: Rows) -> bool:
    """A row labelled as the total, whose number is indeed the sum of those above."""
    if len(body) < 3 or not any(re.fullmatch(r"(?i)(grand )?(totals?|sum):?", cell) for cell in body[-1]):
        return False
    for column in zip(*body, strict=True):
        try:
            *parts, total = (float(cell.replace(",", ".")) for cell in column)
        except ValueError:
            continue
        if math.isclose(sum(parts), total):
            return True
    return False


def _sheets(name: str, data: bytes) -> list[Rows]:
    import openpyxl  # slow to import, and seldom needed

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        _require_small(name, sum(part.file_size for part in archive.infolist()))
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # it raises whatever its zip and XML libraries do
        raise UserError(
            f"{name} is not an Excel workbook, or is damaged or protected by a password.",
            "Save it again as .xlsx, or paste the cells.",
        ) from error
    return [
        _tidy([[_shown(cell) for cell in row] for row in sheet.iter_rows(max_row=min(sheet.max_row, 20_000))])
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


def _shown(cell: Any) -> str:
    """A cell as the person sees it, with dates in ISO form."""
    match cell.value:
        case None:
            return ""
        case bool(truth):
            return str(truth).lower()
        case int(number) | float(number) if cell.number_format.endswith("%"):
            return f"{number * 100:.15g}%"
        case int(number) | float(number):
            return f"{number:.15g}".zfill(0 if cell.number_format.strip("0") else len(cell.number_format))
        case datetime.datetime() as moment if moment.time() == datetime.time():
            return moment.date().isoformat()
        case value:
            return str(value)
