"""Decides which definition takes a line, by the runner's rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from step_index.errors import Problem
from step_index.model import Binding, Definition, Runner, Status, StepType
from step_index.suite import Gap, Suite


class Binder:
    def __init__(self, runner: Runner, suites: Sequence[Suite], definitions: Iterable[Definition]) -> None:
        self.problems: list[Problem] = []
        self._runner = runner
        self._definitions = {definition.id: definition for definition in definitions}
        self._ranks = {suite: {d.id: rank for rank, d in enumerate(suite.definitions)} for suite in suites}
        self._unsure = {suite: {d.id for d in suite.definitions if not d.certain} for suite in suites}
        self._by_word = _by_rarest_word(self._definitions.values())
        self._too_slow: set[str] = set()
        self._known: dict[tuple[Suite, StepType | None, str], Binding] = {}
        self._clashes = {pair for suite in suites for pair in self._clashes_in(suite)}

    def bind(self, suite: Suite, type: StepType | None, text: str, *, remember: bool = False) -> Binding:
        binding = self._known.get((suite, type, text)) or self._decide(suite, type, text)
        if remember:
            self._known[suite, type, text] = binding
        return binding

    def improve(self, better: Mapping[str, Definition]) -> None:
        """Puts fuller descriptions in the place of the same definitions."""
        self._definitions.update(better)
        for key, binding in self._known.items():
            if binding.definition and binding.definition.id in better:
                self._known[key] = replace(binding, definition=better[binding.definition.id])

    def _decide(self, suite: Suite, type: StepType | None, text: str) -> Binding:
        found, stalled = self._matching(suite, type, text)
        if not found:
            unsure = stalled or any(_might_take(gap, type, text) for gap in suite.gaps)
            return Binding("unknown" if unsure else "undefined")
        first = found[0]
        rivals = [
            other
            for other in found[1:]
            if self._runner == "cucumber-jvm" or (first.id, other.id) in self._clashes
        ]
        sure = tuple(each for each in (first, *rivals) if each.certain)
        if len(sure) > 1:
            return Binding("ambiguous", rivals=sure)
        if rivals:
            likely = (*sure, first)[0]
            return Binding("unknown", likely, likely.pattern.bind(text) or ())
        status: Status = "unknown" if first.id in self._unsure[suite] else "defined"
        return Binding(status, first, first.pattern.bind(text) or ())

    def _matching(self, suite: Suite, type: StepType | None, text: str) -> tuple[list[Definition], bool]:
        """The definitions that match, in the runner's order, and whether one gave no answer in time."""
        ranks = self._ranks[suite]
        words = set(text.casefold().split())
        found = []
        stalled = False
        for word in ("", *words):
            for id, required in self._by_word.get(word, ()):
                if required <= words and id in ranks and (definition := self._definitions[id]).serves(type):
                    verdict = self._matches(definition, text)
                    stalled |= verdict is None
                    if verdict:
                        found.append(definition)
        return sorted(found, key=lambda definition: ranks[definition.id]), stalled

    def _matches(self, definition: Definition, text: str) -> bool | None:
        if definition.id in self._too_slow:
            return None
        try:
            return definition.pattern.matches(text)
        except TimeoutError:
            self._too_slow.add(definition.id)
            cause = f"The pattern “{definition.pattern.source}” takes too long to match, so it was set aside."
            remedy = "Remove the repetition within a repetition, or narrow its wildcards."
            self.problems.append(Problem(definition.file, definition.line, cause, remedy))
            return None

    def _clashes_in(self, suite: Suite) -> Iterable[tuple[str, str]]:
        """behave refuses to start when an earlier pattern matches the text of a later one of its type."""
        if self._runner != "behave":
            return
        ranks = self._ranks[suite]
        first_with: dict[tuple[StepType | None, str], Definition] = {}
        for later in suite.definitions:
            source = later.pattern.source
            earlier = self._matching(suite, later.type, source)[0]
            if later.pattern.whole_line:
                earlier.append(first_with.setdefault((later.type, source), later))
            for other in dict.fromkeys(earlier):
                if (
                    other.type == later.type
                    and ranks[other.id] < ranks[later.id]
                    and other.certain
                    and later.certain
                ):
                    cause = (
                        f"behave will not start: “{source}” is already matched by "
                        f"“{other.pattern.source}” ({other.file}:{other.line})."
                    )
                    remedy = "Remove or reword one of them, or define the narrower one first."
                    self.problems.append(Problem(later.file, later.line, cause, remedy))
                    yield other.id, later.id


def _might_take(gap: Gap, type: StepType | None, text: str) -> bool:
    serves = gap.type is None or type is None or gap.type == type
    return serves and (gap.pattern is None or gap.pattern.bind(text) is not None)


def _by_rarest_word(definitions: Iterable[Definition]) -> dict[str, list[tuple[str, frozenset[str]]]]:
    """Files each pattern under one word that its lines must hold, so a line meets only a few patterns."""
    required = {definition.id: frozenset(definition.pattern.required_words) for definition in definitions}
    counts = Counter(word for words in required.values() for word in words)
    filed = defaultdict(list)
    for id, words in required.items():
        filed[min(words, key=counts.__getitem__, default="")].append((id, words))
    return filed
