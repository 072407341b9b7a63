"""One row of a table, said in words: "minutes 10 and state raw", "10 minutes, raw", "minutes=10"."""

import re
from collections.abc import Sequence

from bddassist.agent.guide import listed
from bddassist.agent.sentences import quotes_hidden
from bddassist.matching.request import unquoted
from bddassist.scenarios.draft import column_key
from step_index.errors import UserError

_SEPARATOR = re.compile(
    r"(?i)\s*(?:(?<!\d),|,(?!\d)|[;|\t]|\s/\s|->|=>|→)\s*(?:and\s+)?|\s+(?:and|with|gives?)\s+"
)
_JOINING = (
    r"the|an?|is|are|of|as|at|to|be|being|set|equals?|should|will|for|with|where|when|then|expect\w*"
    r"|and|after|which|it(?:[’']s)?|comes out"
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


def read_rows(text: str, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """Several only where they are plainly alike, as in "pies 3, buns 2" or "pies, 3; buns, 2"."""
    for separator in (r";\s*", r",\s+(?:and\s+)?|\s+and\s+"):
        cells = [re.split(r",\s*" if "," in part else r"[\s:=]+", part) for part in re.split(separator, text)]
        shapes = {tuple(cell[:1].isdigit() for cell in row) for row in cells}
        is_alike = len(shapes) == 1 and len(cells[0]) == len(columns) > 1 and len(set(*shapes)) == 2
        if len(cells) > 1 and is_alike and not named_columns(text, columns):
            return [tuple(map(unquoted, row)) for row in cells]
    return [tuple(read_row(text, columns).values())]


def read_row(text: str, columns: Sequence[str]) -> dict[str, str]:
    """Values that come with no column's name fill the remaining columns in order."""
    row: dict[str, str] = {}
    unnamed: list[str] = []
    for piece in _pieces(_TAIL.sub("", text)):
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
        unnamed = re.split(r"[\s,]+", unnamed[0])
    if rest and len(unnamed) != len(rest):
        model = ", ".join(f"{column} …" for column in columns)
        raise UserError(f"I need one value each for {listed(columns)}.", f"Say it like this: {model}")
    row |= dict(zip(rest, unnamed, strict=False))
    return {column: unquoted(row[column]) for column in columns}


def _pieces(text: str) -> list[str]:
    cuts = [edge for found in _SEPARATOR.finditer(quotes_hidden(text)) for edge in found.span()]
    bounds = [0, *cuts, len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True) if start < end]


def _name(column: str) -> re.Pattern[str]:
    spelling = "[ _-]".join(map(re.escape, column_key(column).removesuffix("s").split()))
    return re.compile(rf"(?i)(?<![\w<])<?{spelling}s?>?(?![\w>])")


def _value(text: str) -> str:
    return _EDGES.sub("", f" {text} ") if re.search(rf"(?i)\b(?!(?:{_JOINING})\b)\w", text) else ""


def _last_value(text: str) -> str:
    """Of "also try 90", the 90."""
    return text.split()[-1] if text.split()[-1][0].isdigit() else text
