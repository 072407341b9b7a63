import datetime
import io

import openpyxl
import pytest

from bddassist.scenarios.numbers import plain_numbers
from bddassist.scenarios.tables import looks_like_table, read_table, read_table_file
from step_index.errors import UserError

CLEAN = (("driver", "lap time"), ("Zoë", "58.5"), ("Dash, Jr.", "1061"))
FORMS = {
    "commas": 'driver,lap time\nZoë,58.5\n"Dash, Jr.",1061',
    "tabs": "driver\tlap time\r\nZoë\t58.5\r\nDash, Jr.\t1061\r\n",
    "decimal commas": "driver;lap time\nZoë;58,5\nDash, Jr.;1.061\n",
    "spaced thousands": "driver\tlap time\nZoë\t58,5\nDash, Jr.\t1\u00a0061\n",
    "thousands commas": "driver\tlap time\nZoë\t58.5\nDash, Jr.\t1,061\n",
    "title": "Rivals, 2024;\n;\ndriver;lap time\nZoë;58.5\nDash, Jr.;1061",
    "empty rows and columns": "\n;driver;lap time;\n;;;\n;Zoë;58.5;\n  \n;Dash, Jr.;1061;\n;;;",
    "Excel's own marks": "\ufeffsep=;\ndriver ; lap time\nZoe\u0308; 58.5\nDash, Jr.;1061",
    "total": "driver;lap time\nZoë;58.5\nDash, Jr.;1061\nTotal;1119.5",
    "Markdown": "```\n| driver | lap time |\n|---|--:|\n| Zoë | 58.5 |\n| Dash, Jr. | 1061 |\n```",
}


@pytest.mark.parametrize("columns", [(), ("lap time",)])
@pytest.mark.parametrize("form", FORMS)
def test_tables_as_people_save_them_give_the_clean_result(form, columns):
    assert plain_numbers(read_table_file("t.CSV", FORMS[form].encode(), columns)) == CLEAN
    assert looks_like_table(FORMS[form])


def test_the_expected_names_find_the_header_below_export_details():
    text = "Exported by,Sam\nPage,1\nDriver,Lap_time\nBolt,70"
    assert read_table(text, ["driver", "lap time"]) == (("Driver", "Lap_time"), ("Bolt", "70"))


def test_empty_last_cells_do_not_hide_the_header():
    assert read_table("name,note\nAda,\nBob,") == (("name", "note"), ("Ada", ""), ("Bob", ""))


def test_a_lone_column_keeps_its_decimal_commas():
    assert plain_numbers(read_table("drag\n0,3\n0,45", ["drag"])) == (("drag",), ("0.3",), ("0.45",))


def test_text_that_resembles_a_number_stays_as_typed():
    table = (("code", "size"), ("007", "1,5 l"), ("12E4", "10²"))
    assert plain_numbers(table) == table


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", b"", "empty"),
        ("t.csv", b"a,b\n1,2\n1,5,2\n3,4", "Row 2 has 3 cells"),
        ("t.csv", b"a,b\n1,5,2\n3,5,4", "Row 1 has 3 cells"),
        ("t.csv", b'a,b\n"1,2\n3,4', "quote"),
        ("t.csv", b"a;b\n1,234;x", "could mean 1234 or 1.234"),
        ("t.csv", "a\né".encode("cp1252"), "not UTF-8"),
        ("t.csv", "a\né".encode("utf-16"), "not UTF-8"),
        ("t.xlsx", b"a,b", "not an Excel workbook"),
        ("t.ods", b"", "Save it as .xlsx"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(name, data, cause):
    with pytest.raises(UserError, match=cause):
        plain_numbers(read_table_file(name, data))


def test_a_workbook_gives_the_cells_as_shown_on_the_sheet_with_the_columns():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Rivals"],
        [],
        ["driver", "time", "day", "wear"],
        ["Bolt", 0.1 + 0.2, datetime.date(2024, 3, 1), 0.3],
    ):
        sheet.append(row)
    sheet["D4"].number_format = "0%"
    book.save(data := io.BytesIO())
    assert read_table_file("t.xlsx", data.getvalue(), ["driver"])[1:] == (
        ("Bolt", "0.3", "2024-03-01", "30%"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "given a car, a track\nwhen it drives, it burns fuel",
        "As a player,\nI want to race,\nso that I win",
        "make that 6, please",
        "The car is on a wet track with slicks, and it is fast\nIt brakes, and slides",
    ],
)
def test_sentences_with_commas_are_no_table(text):
    assert not looks_like_table(text)
