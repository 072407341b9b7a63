"""Rewrites a date in the form that a slot's past values have."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from dateutil import parser

DAYS = (
    "%Y-%m-%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
    "%Y/%m/%d",
    "%d-%m-%Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%d %b %Y",
)
TIMES = ("", " %H:%M", " %H:%M:%S", "T%H:%M:%S")
FORMS = (*(day + time for day in DAYS for time in TIMES), "%H:%M")
# Two defaults that differ in every field show which fields the words did not give.
DEFAULTS = (datetime(2000, 1, 1, 1), datetime(2004, 3, 3, 3))


def in_form_of(words: str, seen: Sequence[str]) -> list[str]:
    """The date in each form that fits them. None unless the words give it whole and beyond doubt."""
    if not seen or not re.search(r"\d[-/.:]\d|\d{4}$", seen[0]) or not re.search(r"\d", words):
        return []
    forms = _forms_of(tuple(seen[:20]))
    if not forms or words.isdigit() or any(_fits(words, form) for form in FORMS if form[:8] == forms[0][:8]):
        return []
    orders = (False, True) if re.match(r"\d\d?[-/.]", words) else (False,)
    try:
        # Where every past value is a first of the month, the slot means months.
        monthly = all(datetime.strptime(value, forms[0]).day == 1 for value in seen[:20]) and "%d" in forms[0]
        defaults = [default.replace(day=1) if monthly else default for default in DEFAULTS]
        readings = [
            parser.parse(words, default=default, dayfirst=order) for default in defaults for order in orders
        ]
    except (ValueError, OverflowError):
        return []
    if len({reading.strftime(forms[0]) for reading in readings}) > 1:
        return []
    return list(dict.fromkeys(readings[0].strftime(form) for form in forms))


@lru_cache(maxsize=1024)
def _forms_of(seen: tuple[str, ...]) -> list[str]:
    return [form for form in FORMS if all(_fits(value, form) for value in seen)]


@lru_cache(maxsize=4096)
def _fits(text: str, form: str) -> bool:
    try:
        datetime.strptime(text, form)
    except ValueError:
        return False
    return True
