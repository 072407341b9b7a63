"""From what the person asks for to lines: one for each step that the words hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bddassist.agent.clauses import Cut, completions, cuts
from bddassist.agent.offers import bound, line_of, sure_line
from bddassist.agent.pending import Line
from bddassist.agent.sentences import BULLET, TYPES, quotes_hidden, split_keyword, subject, without_asides
from bddassist.agent.turn import Turn
from bddassist.matching.results import Candidate, Context, Match
from bddassist.scenarios.parts import Step
from step_index.errors import UserError
from step_index.model import StepType

MOST_LINES = 80
MOST_JOINTS = 4  # tried in one sentence: each costs two matches
_EXPECTATION = re.compile(r"(?i)\b(?:should|must)(?:n[’']t)?\b")  # "… and it should stop" is no When
_ALWAYS_APART = re.compile(
    r"(?i)\s*\n\s*|(?<=[.!?;])\s+(?=(?:given|when|then|and|but)\b)|,\s+(?=(?:and )?(?:given|when|then)\b)"
)


@dataclass(frozen=True)
class Wish:
    """The words for one step. A `firm` type was said in so many words; any other is a hint."""

    text: str
    type: StepType | None = None
    firm: bool = False
    but: bool = False


def read_lines(
    turn: Turn, text: str, first: StepType | None = None, context: Context | None = None
) -> list[Line]:
    reader = _Reader(turn, context or turn.context)
    parts = [part for part in _cut(without_asides(text), _ALWAYS_APART) if re.search(r"\w", part)]
    if not parts or len(parts) > MOST_LINES:
        cause = "That is too much for one message." if parts else "I found no step in that."
        raise UserError(cause, "Say what should happen, one scenario at a time.")
    for part in parts:
        reader.read(BULLET.sub("", part, 1) if BULLET.match(part) else part, first)
    return reader.lines


def read_line(
    turn: Turn,
    text: str,
    like: Step | None = None,
    near: StepType | None = None,
    old: Candidate | None = None,
) -> Line:
    """Exactly one step. One that replaces `like` keeps its table and the values that are not given anew.

    `old` is what `like` stands for, where its text cannot tell that a <name> is a value still missing.
    """
    reader = _Reader(turn, turn.context)
    wish = reader.wish(text, like.type if like else near)
    match = reader.find(wish)
    old = old or (bound(turn, like) if like else None)
    if like is None or old is None:
        return reader.line(wish, match)
    matcher, best = turn.workspace.matcher, match.candidates[0] if match.status != "missing" else None
    same = best is not None and best.definition == old.definition
    if best and same and best.missing:
        kept = tuple(
            new if new.text is not None else was for new, was in zip(best.values, old.values, strict=True)
        )
        filled = matcher.candidate(old.definition, best.type, [value.text for value in kept])
        return sure_line(turn, replace(filled, values=kept), like)
    is_value = len(wish.text.split()) <= 2 or (
        match.status != "ready" and not same and not subject(wish.text)
    )
    if is_value and (amended := matcher.amend(old, f"make that {wish.text}")):
        return sure_line(turn, amended, like)
    line = reader.line(wish, match)
    return line.changed(wish=like.changed(text=line.wish.text)) if same else line


def exact_line(turn: Turn, step: Step, context: Context) -> Line:
    """For pasted Gherkin, in which a line that already binds must stay as it is."""
    if candidate := bound(turn, step):
        return sure_line(turn, replace(candidate, text=step.text), step)
    return line_of(turn, step, _Reader(turn, context).find(Wish(step.text, step.type, firm=True)))


def next_type(context: Context) -> StepType:
    return "given" if not context.steps else "when" if context.steps[-1][0] == "given" else "then"


class _Reader:
    """Reads steps in order, each in the light of those before it."""

    def __init__(self, turn: Turn, context: Context) -> None:
        self.turn = turn
        self.context = context
        self.lines: list[Line] = []

    def read(self, text: str, hint: StepType | None = None, joints: int = MOST_JOINTS * 3) -> None:
        wish = self.wish(text, hint)
        is_condition = wish.type == "when" or text.lower().startswith("if ")
        parts = self._parts(wish, is_condition) if joints else None
        if parts is None:
            self.lines.append(self.line(wish, self.find(wish)))
            step = self.lines[-1].step
            self.context = replace(self.context, steps=(*self.context.steps, (step.type, step.text)))
            return
        left, right = parts.left, parts.right
        keyword = text[: text.find(wish.text)]
        if not wish.firm and re.match(r"(?i)(when|if)\s", right):  # the result was named before its cause
            self.read(right, None, joints - 1)
            self.read(left, "then", joints - 1)
        else:
            self.read(keyword + left, hint, joints - 1)
            goes_on = is_condition and not wish.firm and split_keyword(right)[0] == "and"
            self.read(f"if {split_keyword(right)[1]}" if goes_on else right, None, joints - 1)

    def wish(self, text: str, hint: StepType | None = None) -> Wish:
        keyword, rest = split_keyword(without_asides(text.strip()), self.turn.project.language)
        if keyword in TYPES:
            return Wish(rest, TYPES[keyword], firm=True)
        if keyword and self.context.steps:
            last = self.context.steps[-1][0]
            hint = hint or ("then" if last == "when" and _EXPECTATION.search(quotes_hidden(rest)) else last)
        return Wish(re.sub(r"(?i)^if\s+", "", rest), hint, but=keyword == "but")

    def find(self, wish: Wish) -> Match:
        """People's keywords are often not the project's, so a sure step of another type beats none."""
        text = self._without_full_stop(wish)
        match = self.turn.match(text, wish.type, self.context)
        if wish.type is None or match.status == "ready" or (wish.firm and match.status == "ask"):
            return match
        untyped = self.turn.match(text, None, self.context)
        if untyped.status == "ready":
            return Match("ask", untyped.candidates) if wish.firm else untyped
        return untyped if match.status == "missing" and not wish.firm else match

    def line(self, wish: Wish, match: Match) -> Line:
        step = Step(
            type=wish.type or next_type(self.context), text=self._without_full_stop(wish), but=wish.but
        )
        return line_of(self.turn, step, match)

    def _without_full_stop(self, wish: Wish) -> str:
        """Unless it belongs to the wording of the step."""
        shorter = re.sub(r"(?<!\.)[.,;]$", "", wish.text) or wish.text
        needed = shorter != wish.text and self._binds(wish) and not self._binds(replace(wish, text=shorter))
        return wish.text if needed else shorter

    def _binds(self, wish: Wish) -> bool:
        types = [wish.type] if wish.type else list(TYPES.values())
        return any(self.turn.project.bind(type, wish.text).definition for type in types)

    def _parts(self, wish: Wish, is_condition: bool) -> Cut | None:
        for cut in cuts(wish.text, is_condition)[:MOST_JOINTS]:
            if _takes_from_both(self.find(wish), cut):
                continue
            left = replace(wish, text=cut.left)
            if second := next((text for text in completions(cut) if self._goes_on(wish, left, text)), None):
                return Cut(cut.left, f"and {second}")
            if self._are_two(wish, left, cut.right):
                return cut
        return None

    def _goes_on(self, whole: Wish, left: Wish, second: str) -> bool:
        """Whether a second step was said with the words of the first, and would be lost without them."""
        matches = [self.find(left), self.find(replace(left, text=second, firm=False)), self.find(whole)]
        if any(match.status == "missing" for match in matches[:2]):
            return False
        one, other, both = (match.candidates[0] for match in matches)
        if any(usage.text == whole.text for usage in self.turn.project.usages(both.definition)):
            return False
        if matches[2].status != "missing" and (
            both.definition != one.definition or _spans(matches[2], "and")
        ):
            return matches[2].status == "ask" and all(match.status == "ready" for match in matches[:2])
        return one.text != other.text and (one.definition == other.definition or not other.missing)

    def _are_two(self, whole: Wish, left: Wish, rest: str) -> bool:
        right = self.wish(rest, None)
        right = right if right.firm else replace(right, type=None)
        together = self.find(whole)
        joint = rest.split()[0].lower() if right.text != rest else ","
        if together.status == "ready" and _spans(together, joint):
            return False
        one, other = self.find(left), self.find(right)
        sides = ((left, one), (right, other))
        if all(match.status == "ready" for _, match in sides):
            return one.candidates[0].text != other.candidates[0].text
        found = all(match.status != "missing" for _, match in sides)
        if (
            found
            and one.candidates[0].definition == other.candidates[0].definition
            and together.status == "ready"
        ):
            return False  # one step, with its values spread over both parts
        if together.status == "ready" and self._binds(whole):
            return False
        return all(match.status == "ready" or subject(wish.text) for wish, match in sides) or (
            (right.firm or (found and together.status != "ready" and joint != ","))
            and all(len(wish.text.split()) > 1 for wish, _ in sides)
        )


def _takes_from_both(match: Match, cut: Cut) -> bool:
    """A step with all its values, some said before the cut and some after it, is one step."""
    if match.status == "missing" or match.candidates[0].missing:
        return False
    best = match.candidates[0]
    # A converted value is known by the number in its note.
    said = [re.findall(r"\d[\d.,]*\b", value.note)[:1] or [value.text] for value in best.values if value.text]
    sides = {
        tuple(bool(re.search(rf"(?<![\w.]){re.escape(str(word))}\b", part)) for part in (cut.left, cut.right))
        for [word] in said
    }
    return {(True, False), (False, True)} <= sides and (_spans(match, "and") or _spans(match, ","))


def _spans(match: Match, joint: str) -> bool:
    """Whether the step's own wording has that joint, as in "between <low> and <high>"."""
    wording = " ".join(part for part in match.candidates[0].definition.pattern.parts if isinstance(part, str))
    return joint in re.findall(r"\w+|,", wording.lower())


def _cut(text: str, pattern: re.Pattern[str]) -> Iterator[str]:
    start = 0
    for joint in pattern.finditer(quotes_hidden(text)):
        yield text[start : joint.start()]
        start = joint.end()
    yield text[start:]
