"""One row of a table, said in words: "minutes 10 and state raw", "10 minutes, raw", "minutes=10"."""

import re
from collections.abc import Sequence
from contextlib import suppress

from bddassist.agent.guide import listed
from bddassist.agent.sentences import quotes_hidden, split_outside_quotes, without_bullet
from bddassist.matching.request import unquoted
from bddassist.scenarios.draft import column_key
from step_index.errors import UserError

_SEPARATOR = re.compile(
    r"(?i)\s*(?:(?<!\d),|,(?!\d)|[;|\t]|\s/\s|->|=>|→)\s*(?:and\s+)?"
    r"|\s+(?:and|with|(?:should )?gives?|giving)\s+"
)
_LEAD = re.compile(r"(?i)^(?:[a-z’',]+ ){0,4}(?:example|row|case)s?(?:[:,]\s*| (?:with|where|for|are) )")
_BETWEEN_ROWS = (
    re.compile(r"\s*[;\n]\s*(?:and\s+)?"),
    re.compile(r",?\s+and\s+"),
    re.compile(r",\s+(?:and\s+)?|\s+and\s+"),
)
_JOINING = (
    r"the|an?|is|are|of|as|at|to|be|being|set|equals?|should|will|for|with|where|when|then|expect\w*"
    r"|and|after|which|it(?:[’']s)?|comes out|costs?"
)
_TAIL = re.compile(
    r"(?i),?\s+(?:(?:as|to|in) (?:an?|another|the) (?:\w+ ){0,2}(?:example|row|case).*|too|as well)\W*$"
)
_EDGES = re.compile(rf"(?i)^(?:[\s:=]|(?:{_JOINING})\s)+|(?:[\s:=.]|\s(?:{_JOINING}))+$")


def named_columns(text: str, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if _name(column).search(quotes_hidden(text))]


def rows_named(text: str, rows: Sequence[Sequence[str]]) -> list[int]:
    """Those with the most cells that the words mention, as in "the burnt one"."""
    counts = [
        sum(bool(cell and re.search(rf"(?i)(?<!\w){re.escape(cell)}(?!\w)", text)) for cell in row)
        for row in rows
    ]
    return [index for index, count in enumerate(counts) if count and count == max(counts)]


def read_rows(text: str, columns: Sequence[str]) -> list[dict[str, str]]:
    """Several where each part is a whole row, as in "pies 3, buns 2" or "10 minutes raw; 90, burnt"."""
    text = _LEAD.sub("", text)
    repeated = [_name(column) for column in columns if len(_name(column).findall(text)) > 1]
    before_names = [re.compile(rf"(?:,? and|,)? (?={name.pattern})", name.flags) for name in repeated]
    for separator in (*_BETWEEN_ROWS, *before_names):
        with suppress(UserError):
            rows = [read_row(without_bullet(part), columns) for part in split_outside_quotes(text, separator)]
            if len(rows) > 1 and (
                repeated or "\n" in text or _are_alike(rows, separator is _BETWEEN_ROWS[0])
            ):
                return rows
    return [read_row(text, columns)]


def _are_alike(rows: Sequence[dict[str, str]], are_well_apart: bool) -> bool:
    """Numbers in the same places tell "pies 3, buns 2" from the one row "red apple, green pear"."""
    shapes = {tuple(cell[:1].isdigit() for cell in row.values()) for row in rows}
    return len(shapes) == 1 and (are_well_apart or any(*shapes))


def read_row(text: str, columns: Sequence[str]) -> dict[str, str]:
    """Values that come with no column's name fill the remaining columns in order."""
    row: dict[str, str] = {}
    unnamed: list[str] = []
    for piece in split_outside_quotes(_TAIL.sub("", text), _SEPARATOR):
        hidden = quotes_hidden(piece)
        names = [(found, c) for c in columns if c not in row and (found := _name(c).search(hidden))]
        names.sort(key=lambda each: (each[0].start(), -each[0].end()))
        names = [each for i, each in enumerate(names) if i == 0 or each[0].start() >= names[i - 1][0].end()]
        bounds = [0, *(edge for found, _ in names for edge in found.span()), len(piece)]
        gaps = [_value(piece[start:end]) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        # In "10 minutes" the value comes first, and in "minutes 10" last.
        comes_first = bool(gaps[0]) and (not gaps[-1] or gaps[0].split()[-1][0].isdigit())
        for index, (_, column) in enumerate(names):
            side = index if comes_first and gaps[index] else index + 1
            value = _last_value(gaps[side]) if side == 0 else gaps[side]
            row[column], gaps[side] = value, ""
        unnamed += filter(None, gaps)
    row = {column: value for column, value in row.items() if value}
    rest = [column for column in columns if column not in row]
    if len(unnamed) == 1 and len(rest) > 1:
        words = re.split(r"[\s,=]+|:\s+", unnamed[0])
        is_amount = len(rest) == 2 and words[-1][:1].isdigit()  # as in "apple pies cost 3"
        unnamed = [_value(" ".join(words[:-1])), words[-1]] if is_amount else words
    if rest and len(unnamed) != len(rest):
        model = ", ".join(f"{column} …" for column in columns)
        raise UserError(f"I need one value each for {listed(columns)}.", f"Say it like this: {model}")
    row |= dict(zip(rest, unnamed, strict=False))
    return {column: unquoted(row[column]) for column in columns}


def _name(column: str) -> re.Pattern[str]:
    spelling = "[ _-]".join(map(re.escape, column_key(column).removesuffix("s").split()))
    return re.compile(rf"(?<![\w<])<?{spelling}s?>?(?![\w>])", re.IGNORECASE)


def _value(text: str) -> str:
    return _EDGES.sub("", f" {text} ") if re.search(rf"(?i)\b(?!(?:{_JOINING})\b)\w", text) else ""


def _last_value(text: str) -> str:
    """Of "also try 90", the 90."""
    return text.split()[-1] if text.split()[-1][0].isdigit() else text
