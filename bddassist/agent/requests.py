"""From what the person asks for to lines: one for each step that the words hold."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bddassist.agent import splitting
from bddassist.agent.offers import bound, line_of, sure_line
from bddassist.agent.pending import Line
from bddassist.agent.sentences import (
    split_keyword,
    split_outside_quotes,
    subject,
    without_asides,
    without_bullet,
)
from bddassist.agent.turn import Turn
from bddassist.agent.values import amended
from bddassist.agent.wishes import Finder, Wish
from bddassist.matching.results import Candidate, Context
from bddassist.scenarios.parts import Step
from step_index.errors import UserError
from step_index.model import StepType

MOST_LINES = 80
DEEPEST_CUT = 12
_ALWAYS_APART = re.compile(
    r"(?i)\s*\n\s*|(?<=[.!?;])\s+(?=(?:given|when|then|and|but)\b)|,\s+(?=(?:and )?(?:given|when|then)\b)"
)


def read_lines(
    turn: Turn,
    text: str,
    hint: StepType | None = None,
    context: Context | None = None,
    after: Sequence[Line] = (),
) -> list[Line]:
    """`after` holds the lines that come before these, and are not in the draft yet."""
    finder = Finder(turn, context or turn.context).after(*after)
    parts = [
        part for part in split_outside_quotes(without_asides(text), _ALWAYS_APART) if re.search(r"\w", part)
    ]
    if not parts or len(parts) > MOST_LINES:
        cause = "That is too much for one message." if parts else "I found no step in that."
        raise UserError(cause, "Say what should happen, one scenario at a time.")
    return _read_all(finder, [(without_bullet(part), hint) for part in parts], DEEPEST_CUT)


def read_line(turn: Turn, text: str, hint: StepType | None = None) -> Line:
    finder = Finder(turn, turn.context)
    return finder.line(finder.wish(text, hint))


def reread_line(turn: Turn, text: str, like: Step, old: Candidate | None) -> Line:
    """In place of `like`, which stands for `old`. Its table stays, and the values that are not given anew."""
    finder = Finder(turn, turn.context)
    wish = finder.wish(text, like.type)
    match, line = finder.find(wish), finder.line(wish)
    if old is None:
        return line
    same = match.status != "missing" and match.candidates[0].definition == old.definition
    if same and (best := match.candidates[0]).missing:
        kept = tuple(
            new if new.text is not None else was for new, was in zip(best.values, old.values, strict=True)
        )
        filled = turn.workspace.matcher.candidate(old.definition, best.type, [value.text for value in kept])
        return sure_line(turn, replace(filled, values=kept), like)
    is_value = len(wish.text.split()) <= 2 or not (match.status == "ready" or same or subject(wish.text))
    if is_value and (new := amended(turn, old, f"make that {wish.text}")):
        return sure_line(turn, new, like)
    return line.changed(wish=like.changed(text=line.wish.text)) if same else line


def exact_line(turn: Turn, step: Step, context: Context) -> Line:
    """For pasted Gherkin, in which a line that already binds must stay as it is."""
    if candidate := bound(turn, step):
        return sure_line(turn, replace(candidate, text=step.text), step)
    return line_of(turn, step, Finder(turn, context).find(Wish(step.text, step.type, firm=True)))


def _read_all(finder: Finder, parts: Sequence[tuple[str, StepType | None]], depth: int) -> list[Line]:
    lines: list[Line] = []
    for text, hint in parts:
        lines += _read(finder.after(*lines), text, hint, depth)
    return lines


def _read(finder: Finder, text: str, hint: StepType | None, depth: int) -> list[Line]:
    parts = _parts(finder, text, hint) if depth else []
    return _read_all(finder, parts, depth - 1) if parts else [finder.line(finder.wish(text, hint))]


def _parts(finder: Finder, text: str, hint: StepType | None) -> list[tuple[str, StepType | None]]:
    """In the order of their steps, each with a hint of its type. None if the text is one step."""
    wish = finder.wish(text, hint)
    keyword = text[: text.find(wish.text)]
    if sentences := splitting.for_each_person(finder, wish):
        return [(keyword + sentence, hint) for sentence in sentences]
    is_condition = wish.type == "when" or text.lower().startswith("if ")
    cut = splitting.in_two(finder, wish, is_condition)
    if cut is None:
        return []
    if not wish.firm and re.match(r"(?i)(when|if)\s", cut.right):  # the result was named before its cause
        return [(cut.right, None), (cut.left, "then")]
    joint, rest = split_keyword(cut.right)
    goes_on = is_condition and not wish.firm and joint == "and"
    return [(keyword + cut.left, hint), (f"if {rest}" if goes_on else cut.right, None)]
