"""Whether a sentence holds two steps or one. Its wording offers the cuts, and the project's steps decide."""

import re
from dataclasses import replace

from bddassist.agent.clauses import Cut, completions, cuts, lists_an_attribute, one_each
from bddassist.agent.sentences import subject
from bddassist.agent.wishes import Finder, Wish
from bddassist.matching.results import Candidate, Match
from step_index.search.wording import words

MOST_CUTS = 4  # tried in one sentence: each costs two matches


def for_each_person(finder: Finder, wish: Wish) -> list[str]:
    """A sentence for each of several names, unless the project has a step that takes them together."""
    sentences = one_each(wish.text)
    return [] if not sentences or _has_joint(finder.find(wish), "and") else sentences


def in_two(finder: Finder, whole: Wish, is_condition: bool) -> Cut | None:
    for cut in cuts(whole.text, is_condition)[:MOST_CUTS]:
        trial = _Trial(finder, whole, cut)
        if trial.takes_from_both() or trial.only_adds_a_value():
            continue
        if second := next(filter(trial.goes_on, completions(cut)), None):
            return Cut(cut.left, f"and {second}")
        if trial.are_two():
            return cut
    return None


class _Trial:
    """One cut of a sentence. The parts are matched only when asked for, and the turn remembers them."""

    def __init__(self, finder: Finder, whole: Wish, cut: Cut) -> None:
        self.finder, self.whole, self.cut = finder, whole, cut
        self.left, right = replace(whole, text=cut.left), finder.wish(cut.right)
        self.right = right if right.firm else replace(right, type=None)
        self.together = finder.find(whole)

    @property
    def first(self) -> Match:
        return self.finder.find(self.left)

    @property
    def second(self) -> Match:
        return self.finder.find(self.right)

    def takes_from_both(self) -> bool:
        """A step with all its values, some said before the cut and some after it, is one step."""
        best = _best(self.together)
        if best is None or best.missing:
            return False
        # A converted value is known by the number in its note.
        said = [[*re.findall(r"\d[\d.,]*\b", v.note), v.text][0] for v in best.values if v.text]
        parts = self.cut.left, self.cut.right
        sides = {tuple(bool(re.search(rf"(?<![\w.]){re.escape(w)}\b", part)) for part in parts) for w in said}
        return {(True, False), (False, True)} <= sides and _has_joint(self.together, "and", ",")

    def only_adds_a_value(self) -> bool:
        """As "value 42" does in "… with key X and value 42"."""
        both, one = _best(self.together), _best(self.first)
        if both and one and both.definition == one.definition and not subject(self.cut.right):
            filled = set(one.missing) - set(both.missing)
            if any(str(both.values[slot].text) in self.cut.right for slot in filled):
                return True
        return lists_an_attribute(self.cut) and not self.first.status == self.second.status == "ready"

    def goes_on(self, completed: str) -> bool:
        """Whether a second step was said with the words of the first, and would be lost without them."""
        match = self.finder.find(replace(self.left, text=completed, firm=False))
        one, other, both = _best(self.first), _best(match), _best(self.together)
        if one is None or other is None:
            return False
        if both and any(
            use.text == self.whole.text for use in self.finder.turn.project.usages(both.definition)
        ):
            return False
        if both and (both.definition != one.definition or _has_joint(self.together, "and")):
            return (
                self.together.status == "ask" and min(one.probability, other.probability) > both.probability
            )
        if one.definition == other.definition:
            return one.text != other.text
        return match.status == "ready" or not (other.missing or self.second.status == "ready")

    def are_two(self) -> bool:
        joint = self.cut.right.split()[0].lower() if self.right.text != self.cut.right else ","
        is_one_step = self.together.status == "ready"
        if is_one_step and _has_joint(self.together, joint):
            return False
        one, other = _best(self.first), _best(self.second)
        if one and other and self.first.status == self.second.status == "ready":
            return one.text != other.text
        if is_one_step and (
            (one and other and one.definition == other.definition) or self.finder.binds(self.whole)
        ):
            return False
        sides = (self.left, self.first), (self.right, self.second)
        if self._leaves_out_the_second() or all(
            match.status == "ready" or subject(wish.text) for wish, match in sides
        ):
            return True
        is_marked = self.right.firm or bool(one and other and not is_one_step and joint != ",")
        return is_marked and all(" " in wish.text for wish, _ in sides)

    def _leaves_out_the_second(self) -> bool:
        """Whether the step for the whole sentence ignores its end, whose words are those of another step."""
        both, one, other = _best(self.together), _best(self.first), _best(self.second)
        if not (both and one and other and both.text == one.text):
            return False
        return bool((_stems(self.right.text) & _stems(other.text)) - _stems(one.text))


def _best(match: Match) -> Candidate | None:
    return None if match.status == "missing" else match.candidates[0]


def _has_joint(match: Match, *joints: str) -> bool:
    """Whether the step's own wording has one, as in "between <low> and <high>"."""
    best = _best(match)
    wording = (
        " ".join(part for part in best.definition.pattern.parts if isinstance(part, str)) if best else ""
    )
    return not set(joints).isdisjoint(re.findall(r"\w+|,", wording.lower()))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in words(text) if len(word) > 3}
