"""Finds the value that a remark such as "no, make that 6" or "Bo instead of Ada" changes."""

import re
from collections.abc import Sequence

from bddassist.matching import numbers
from bddassist.matching.quantities import read_quantity
from bddassist.matching.request import unquoted
from bddassist.matching.results import Value
from bddassist.matching.slots import Expectation
from bddassist.matching.values import read_typed
from step_index.search.wording import words

_HESITATION = (
    r"(?:(?:no|nope|nah|oh|oops|sorry|wait|actually|hang on|hold on|hmm|ok|okay|yes|but|and|please)"
    r"\b[\s,.!:;-]*)*"
)
_CHANGE = (
    r"(?:(?:can|could) you |let'?s |better )?"
    r"(?:(?:make|change|set|switch|correct|bump|raise|lower) (?:that|it|this|them)(?: to)?"
    r"|(?:i|we) (?:mean|meant|want|wanted|need|said)(?: to (?:say|type|write|put))?"
    r"|(?:it|that|this)(?:'s| is| was)(?: actually| really)?"
    r"|(?:(?:it|that|this) )?(?:should|must|has to|needs to|ought to) (?:be|say|read|have been)"
    r"|use|try|say|put|rather|go with|how about|what about|correction:?|scratch that,?)"
)
_VERDICT = r"(?:not )?(?:right|correct|fine|good|ok|okay|wrong)"  # of "4 is right", which changes nothing
_LEAD = re.compile(rf"{_HESITATION}(?P<change>{_CHANGE} )?", re.IGNORECASE)
_TAIL = re.compile(r"(?:[\s,]+(?:instead|please|rather|actually|sorry|then))*[\s.!?]*$", re.IGNORECASE)
_SWAPS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<new>.+?),? (?:instead of|rather than|in place of|and not|not) (?P<old>.+)",
        r"not (?P<old>.+?)(?:,? but|,) (?P<new>.+)",
        r"(?:change|set|switch|replace|swap|correct|update) (?P<old>.+?) (?:to|with|for|by|into) (?P<new>.+)",
        r"make (?P<old>.+) (?P<new>\S+)",
        rf"(?P<old>.+?) ?(?:should be|must be|needs to be| is |=|:|->) ?(?!\s|{_VERDICT}$)(?P<new>.+)",
    )
]


def amendments(remark: str, current: Sequence[Value], expected: Sequence[Expectation]) -> dict[int, Value]:
    """The new values by slot; none unless the remark leaves no doubt which slot it means."""
    remark = _TAIL.sub("", remark.strip())
    lead = _LEAD.match(remark)
    assert lead
    rest = remark[lead.end() :].removeprefix("to ")
    for swap in filter(None, (pattern.fullmatch(rest) for pattern in _SWAPS)):
        named = [i for i, slot in enumerate(expected) if _names(swap["old"], slot, current[i])]
        if changes := _place(swap["new"], named, current, expected):
            return changes
    # Free text is a new value only where the person says so; else it is a new request.
    slots = [i for i, slot in enumerate(expected) if lead["change"] or slot.numeric or slot.slot.choices]
    changes = {}
    for piece in [rest] if unquoted(rest) != rest else re.split(r", | and (?!a half)", rest):
        if not (change := _place(piece, slots, current, expected)):
            return {}
        if change.keys() & changes:  # "salt and pepper" is one value
            return _place(rest, slots, current, expected)
        changes |= change
    return changes


def _names(text: str, expected: Expectation, value: Value) -> bool:
    text = re.sub(r"(?i)^the ", "", text.strip()).strip("\"'“”")
    quantity = read_quantity(text)
    is_value = (value.text or "").strip().lower() in (text.lower(), quantity and quantity.number.text)
    return is_value or (
        bool(words(text)) and set(words(text)) <= {*words(expected.slot.name), *_counted(expected)}
    )


def _counted(expected: Expectation) -> tuple[str, ...]:
    return words(expected.following)[:1] if expected.numeric else ()


def _place(
    text: str, slots: list[int], current: Sequence[Value], expected: Sequence[Expectation]
) -> dict[int, Value]:
    """Puts the text in the one slot among `slots` that it suits best."""
    counted = re.fullmatch(r"(.+) (\w+)", text)
    if counted and not read_quantity(text) and numbers.read_number(counted[1]):  # "6 rolls"
        after = [
            i
            for i in slots
            if counted[2].lower() in (*_counted(expected[i]), *(v.text for v in current[i + 1 : i + 2]))
        ]
        number_slots = after or [i for i in slots if expected[i].numeric]
        changes = _place(counted[1], number_slots, current, expected)
        for i in () if after else tuple(changes):
            follows_at_once = not expected[i].following.strip() and i + 1 < len(expected)
            noun = read_typed(counted[2], expected[i + 1]) if follows_at_once else None
            changes = changes | {i + 1: noun} if noun else {}
        if changes:
            return changes
    fits = {i: value for i in slots if (value := read_typed(text, expected[i])) and value != current[i]}
    marks = {i: _suitability(text, value, current[i], expected[i]) for i, value in fits.items()}
    best = [i for i, mark in marks.items() if mark == max(marks.values())]
    return {best[0]: fits[best[0]]} if len(best) == 1 else {}


def _suitability(text: str, new: Value, old: Value, expected: Expectation) -> tuple[bool, ...]:
    quantity = read_quantity(text)
    return (
        not new.doubtful,
        expected.numeric == (quantity is not None),
        bool(quantity and quantity.unit and expected.unit),
        new.text in (*expected.slot.choices, *expected.seen) and not expected.numeric,
        old.text is None,
        (new.text or "")[:1].isupper() == (old.text or "")[:1].isupper(),
    )
