"""Which step or row the person means by "step 2", "the last one", "the When" or "the one about the oven"."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from bddassist.agent.offers import bound
from bddassist.agent.pending import Proposal
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword
from bddassist.agent.turn import Turn
from bddassist.matching.numbers import CARDINAL, ORDINAL
from bddassist.scenarios.parts import Step
from step_index.errors import UserError
from step_index.search.wording import words

_NOUN = r"(?:steps?|lines?|rows?|examples?|options?|alternatives?|choices?|number|no\.?|position|place|spot)"
_CARDINAL = "|".join(CARDINAL)
_PLACE = re.compile(
    r"(?i)(?P<penultimate>\b(?:(?:second|next)[ -](?:to[ -]|from[ -])?last|penultimate|last but one))"
    r"|(?P<last>\b(?:last|final|latest|newest|previous|bottom|end|most recent|just added)\b)"
    r"|(?P<top>\b(?:top|beginning|start|front|opening)\b)"
    rf"|\b(?P<ordinal>{'|'.join(ORDINAL)})\b"
    rf"|(?<![\w.])(?P<digits>\d{{1,3}})(?:st|nd|rd|th)?\b(?!\.\d)"
    rf"|(?:\b{_NOUN} |\b(?:and|with|to) |^)(?P<cardinal>{_CARDINAL})\b"
)
_TYPE = re.compile(r"(?i)\b(?:the|that|this|my|first|second|third|last) (given|when|then)\b")
_SPAN = re.compile(
    r"(?i)\b(?:steps|lines) (\d{1,3}) ?(?:to|through|[-–]) ?(\d{1,3})\b"
    r"|\b(?:everything|all(?: the)? steps|the steps) (?:after|below) (?:step |line )?(\d{1,3})\b"
)
_TOPIC = re.compile(
    r"(?i)\b(?:about|where|saying|mention\w*|that says)\s+(?!else)(.+)"
    r"|\bthe (?!(?:same|wrong|whole|current|other)\b)((?:\w+ ){1,3})(?:steps?|lines?|one|check|bit|part)\b"
)
_POINTING = frozenset(
    {
        "the",
        "a",
        "an",
        "of",
        "to",
        "in",
        "is",
        "step",
        "line",
        "one",
        "that",
        "this",
        "it",
        "about",
        "with",
        "and",
    }
)
ALIKE = 0.45  # the least similarity at which words describe a step


def places(text: str, count: int) -> list[int]:
    """Every position that the words name, from 0, in a list of that length."""
    if span := re.search(rf"(?i)\b(first|last) ([2-9]|(?!one)(?:{_CARDINAL}))(?: {_NOUN}|\W*$)", text):
        size = min(int(CARDINAL.get(span[2].lower(), span[2])), count)
        return list(range(size) if span[1].lower() == "first" else range(count - size, count))
    ends = {"penultimate": count - 2, "last": count - 1, "top": 0}
    found = []
    for place in _PLACE.finditer(quotes_hidden(text)):
        kind = str(place.lastgroup)
        word = place[kind].lower()
        found.append(ends[kind] if kind in ends else int({**CARDINAL, **ORDINAL}.get(word, word)) - 1)
    return found


def times(text: str) -> int:
    """As in "undo twice" and "undo the last 3 changes"."""
    found = re.search(rf"(?i)\b(\d{{1,2}}|{_CARDINAL}|twice|both)\b", text)
    return int({**CARDINAL, "twice": 2, "both": 2}.get(found[1].lower(), found[1])) if found else 1


def numbered_steps(turn: Turn) -> Sequence[Step]:
    """While a proposal waits, step numbers count its lines."""
    pending = turn.pending
    return [line.step for line in pending.lines] if isinstance(pending, Proposal) else turn.draft.steps


def steps_named(turn: Turn, text: str, steps: Sequence[Step]) -> list[int]:
    """Empty if the words only point ("it", "that step") or name no step."""
    if span := _SPAN.search(text):
        first, last = (int(span[1]) - 1, int(span[2])) if span[1] else (int(span[3]), len(steps))
        return list(range(first, last))
    if kind := _TYPE.search(text):
        typed = [index for index, step in enumerate(steps) if step.type == TYPES[kind[1].lower()]]
        if not typed:
            raise UserError(
                f"The scenario has no {kind[1].capitalize()} step.", "Name the step by its number."
            )
        return [typed[place] for place in places(text, len(typed)) if 0 <= place < len(typed)] or typed[-1:]
    quoted = [index for index, step in enumerate(steps) if is_quoted(step, text)]
    numbered = re.search(rf"(?i)\b{_NOUN} #?\d", text)
    described = [] if numbered else _described(turn, text, steps)
    by_place = places(text, len(steps))
    # In "the step with 12 scones" the number is a value.
    is_value = bool(described) and any(
        not 0 <= place < len(steps) or str(place + 1) in steps[described[0]].text.split()
        for place in by_place
    )
    return quoted[-1:] or (described if is_value else by_place) or described or _alike(turn, text, steps)


def one_step(turn: Turn, text: str, steps: Sequence[Step]) -> int:
    """Words that only point mean the last step."""
    if not steps:
        raise UserError("The scenario has no steps yet.", "Say what should happen first.")
    named = steps_named(turn, text, steps)
    if not named and (_TOPIC.search(text) or re.search(r"[\"“]", text)):
        raise UserError(
            "I cannot tell which step you mean.", f"Name it by its number, from 1 to {len(steps)}."
        )
    if named and not 0 <= named[0] < len(steps):
        raise UserError(f"There is no step {named[0] + 1}.", f"Choose a step from 1 to {len(steps)}.")
    return named[0] if named else len(steps) - 1


def steps_like(turn: Turn, text: str, known: Sequence[Step]) -> list[int]:
    """The steps that the words give again, with any values. Those that share most values come last."""
    match = turn.match(split_keyword(text)[1])
    if match.status == "missing" or re.search(r"(?i)\b(?:also|too|another|as well)\b", text):
        return []
    new = match.candidates[0]
    shared = [
        (sum(a.text == b.text for a, b in zip(old.values, new.values, strict=True)), index)
        for index, step in enumerate(known)
        if (old := bound(turn, step)) and old.definition == new.definition
    ]
    return [index for _, index in sorted(shared)]


def is_quoted(step: Step, text: str) -> bool:
    return len(text) >= 0.7 * len(step.text) and fuzz.partial_ratio(step.text.lower(), text.lower()) >= 90


def _described(turn: Turn, text: str, steps: Sequence[Step]) -> list[int]:
    """By the words of a step, or else by the names of its values."""
    asked = {word.rstrip("s") for word in words(text)[1:] if word not in _POINTING}

    def shared_with(other: str) -> int:
        return len(asked & {word.rstrip("s") for word in words(other)})

    shared = [shared_with(step.text) for step in steps]
    if not any(shared) and _TOPIC.search(text):
        found = (bound(turn, step) for step in steps)
        shared = [shared_with(each.definition.pattern.sentence) if each else 0 for each in found]
    best = max(shared, default=0)
    return [index for index, number in enumerate(shared) if number == best][-1:] if best else []


def _alike(turn: Turn, text: str, steps: Sequence[Step]) -> list[int]:
    topic = _TOPIC.search(text)
    if not topic or not steps:
        return []
    asked, *vectors = turn.workspace.encoder.encode([topic[1] or topic[2], *(step.text for step in steps)])
    similarity, index = max((float(asked @ vector), index) for index, vector in enumerate(vectors))
    return [index] if similarity >= ALIKE else []
