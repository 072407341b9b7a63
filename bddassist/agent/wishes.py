"""The words for one step, and the project's step that they ask for."""

import re
from dataclasses import dataclass, replace

from bddassist.agent.offers import line_of
from bddassist.agent.pending import Line
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword, without_asides
from bddassist.agent.turn import Turn
from bddassist.matching.results import Context, Match
from bddassist.scenarios.parts import Step
from step_index.model import STEP_TYPES, StepType

LIKELY, VERY_LIKELY = 0.5, 0.75
_EXPECTATION = re.compile(r"(?i)\b(?:should|must)(?:n[’']t)?\b")  # "… and it should stop" is no When


@dataclass(frozen=True)
class Wish:
    """A `firm` type was said in so many words; any other is a hint."""

    text: str
    type: StepType | None = None
    firm: bool = False
    but: bool = False


def _probability(match: Match) -> float:
    return 0 if match.status == "missing" else match.candidates[0].probability


def next_type(context: Context) -> StepType:
    return "given" if not context.steps else "when" if context.steps[-1][0] == "given" else "then"


@dataclass(frozen=True)
class Finder:
    """Finds steps in the light of those before them."""

    turn: Turn
    context: Context

    def after(self, *lines: Line) -> "Finder":
        steps = (*self.context.steps, *((line.step.type, line.step.text) for line in lines))
        return Finder(self.turn, replace(self.context, steps=steps))

    def wish(self, text: str, hint: StepType | None = None) -> Wish:
        keyword, rest = split_keyword(without_asides(text.strip()), self.turn.project.language)
        if keyword in TYPES:
            return Wish(rest, TYPES[keyword], firm=True)
        if keyword and self.context.steps:
            last = self.context.steps[-1][0]
            hint = hint or ("then" if last == "when" and _EXPECTATION.search(quotes_hidden(rest)) else last)
        return Wish(re.sub(r"(?i)^if\s+", "", rest), hint, but=keyword == "but")

    def find(self, wish: Wish) -> Match:
        """People's keywords are often not the project's: "then he brakes" tells what happens next."""
        text = self._without_full_stop(wish)
        match = self.turn.match(text, wish.type, self.context)
        if wish.type is None or match.status == "ready" or (wish.firm and _probability(match) >= LIKELY):
            return match
        untyped = self.turn.match(text, None, self.context)
        if wish.firm:
            return Match("ask", untyped.candidates) if _probability(untyped) >= VERY_LIKELY else match
        is_better = match.status == "missing" or (
            _probability(match) < LIKELY and _probability(untyped) >= VERY_LIKELY
        )
        return untyped if is_better or untyped.status == "ready" else match

    def line(self, wish: Wish) -> Line:
        step = Step(
            type=wish.type or next_type(self.context), text=self._without_full_stop(wish), but=wish.but
        )
        return line_of(self.turn, step, self.find(wish))

    def _without_full_stop(self, wish: Wish) -> str:
        """Unless it belongs to the wording of the step."""
        shorter = re.sub(r"(?<!\.)[.,;]$", "", wish.text) or wish.text
        needed = shorter != wish.text and self.binds(wish) and not self.binds(replace(wish, text=shorter))
        return wish.text if needed else shorter

    def binds(self, wish: Wish) -> bool:
        types = [wish.type] if wish.type else STEP_TYPES
        return any(self.turn.project.bind(type, wish.text).definition for type in types)
