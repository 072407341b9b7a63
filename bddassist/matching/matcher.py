"""Request to filled steps: search, read, weigh, verify, decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from step_index.project import Project

from bddassist.matching import editing, units
from bddassist.matching.amending import amendments
from bddassist.matching.context import Surroundings
from bddassist.matching.evidence import evidence_for
from bddassist.matching.judge import Judge
from bddassist.matching.lessons import Lessons
from bddassist.matching.reader import Reader, Reading
from bddassist.matching.recall import Recollection, recall
from bddassist.matching.request import Request
from bddassist.matching.results import Candidate, Context, Match, Status, Value
from bddassist.matching.shortlist import shortlist
from bddassist.matching.slots import Expectation, expectations
from bddassist.matching.values import PLACEHOLDER
from step_index.errors import UserError
from step_index.model import Definition, StepType
from step_index.search import syntax
from step_index.search.index import StepIndex

LONGEST_REQUEST = 2000  # characters
NO_CONTEXT = Context()


@cache
def _scorers(weights: Path) -> tuple[Reader, Judge]:
    syntax.language()  # loaded now, so that no request waits for them
    units.registry()
    return Reader(weights / "reader"), Judge.load(weights / "judge.json")


@dataclass(frozen=True)
class _Weighed:
    candidate: Candidate
    values_right: float


class Matcher:
    def __init__(self, project: Project, index: StepIndex, weights: Path) -> None:
        self._project = project
        self._index = index
        self._reader, self._judge = _scorers(weights)
        self.lessons = Lessons(project.root)

    def match(self, text: str, type: StepType | None = None, context: Context = NO_CONTEXT) -> Match:
        if len(text) > LONGEST_REQUEST:
            raise UserError(
                f"That is over {LONGEST_REQUEST} characters for one step.", "Say it in a sentence or two."
            )
        request = Request(text.strip().encode(errors="replace").decode())
        if not request.text:
            return Match("missing", ())
        around = Surroundings(context, self._project, self._index)
        weighed = self._weigh(request, type, around)
        found = Match(self._status(weighed), tuple(one.candidate for one in weighed))
        if known := self._line_in_use(request, type, around):
            return _led_by(known, "ready", found)
        if lesson := recall(request, type, self.lessons.all(), self._index):
            return self._as_taught(lesson, request, type, around, found)
        return found

    def candidate(
        self, definition: Definition, type: StepType, values: Sequence[str | None] = ()
    ) -> Candidate:
        texts = [*values, *[None] * (len(definition.pattern.slots) - len(values))]
        return editing.candidate_of(definition, type, [Value(text) for text in texts])

    def with_values(self, candidate: Candidate, typed: Mapping[int, str]) -> Candidate:
        expected = self._expected(candidate.definition)
        edits = {i: text for i, text in typed.items() if text != candidate.values[i].text}
        return editing.changed(
            candidate, {i: editing.typed_value(text, expected[i]) for i, text in edits.items()}
        )

    def amend(self, candidate: Candidate, remark: str) -> Candidate | None:
        """The candidate after a remark such as "make that 6"; None if it changes no value beyond doubt."""
        changes = amendments(remark, candidate.values, self._expected(candidate.definition))
        return editing.changed(candidate, changes) if changes else None

    def learn(self, request: str, candidate: Candidate) -> None:
        self.lessons.add(request.strip(), candidate)

    def _weigh(self, request: Request, type: StepType | None, around: Surroundings) -> list[_Weighed]:
        hits = shortlist(self._index, request, type, around.leaning)
        readings = [around.resolve(request, reading) for reading in self._reader.read(request, hits)]
        evidence = [evidence_for(request, type, one, self._index.roles(one.entry)) for one in readings]
        types = [type or around.type_of(one.entry, request) for one in readings]
        leanings = [
            around.leaning(r.entry) - (0 if type else around.delay(t))
            for r, t in zip(readings, types, strict=True)
        ]
        # Context moves probability among the steps; it must not make a step out of "none of these".
        shares = self._judge.shares(evidence, leanings)
        shares *= self._judge.shares(evidence).sum() / (shares.sum() or 1)
        pooled: dict[object, _Weighed] = {}
        for i in shares.argsort()[::-1]:
            candidate = _candidate(readings[i], types[i], float(shares[i]))
            first = pooled.setdefault(
                _effect(candidate), _Weighed(candidate, self._judge.values_right(evidence[i]))
            )
            if first.candidate is not candidate:
                together = replace(
                    first.candidate, probability=first.candidate.probability + candidate.probability
                )
                pooled[_effect(candidate)] = replace(first, candidate=together)
        weighed = [replace(one, candidate=self._as_bound(one.candidate)) for one in pooled.values()]
        return sorted(weighed, key=lambda one: -one.candidate.probability)

    def _status(self, weighed: list[_Weighed]) -> Status:
        if 1 - sum(one.candidate.probability for one in weighed) >= self._judge.missing_from:
            return "missing"
        best = weighed[0]
        sure = best.candidate.probability * best.values_right >= self._judge.ready_from
        return "ready" if sure and self._sound(best.candidate) else "ask"

    def _sound(self, candidate: Candidate) -> bool:
        """Complete, free of doubt, and given to this very function by the runner."""
        if candidate.missing or any(value.doubtful for value in candidate.values):
            return False
        if PLACEHOLDER.search(candidate.text):
            return True  # the rows of the outline are checked when they come
        binding = self._project.bind(candidate.type, candidate.text)
        return binding.status != "ambiguous" and _same_function(binding.definition, candidate.definition)

    def _as_bound(self, candidate: Candidate) -> Candidate:
        """Of twin definitions, the one that the runner would take."""
        bound = self._project.bind(candidate.type, candidate.text).definition
        twin = bound and bound.pattern.source == candidate.definition.pattern.source
        return replace(candidate, definition=bound) if bound and twin else candidate

    def _line_in_use(self, request: Request, type: StepType | None, around: Surroundings) -> Candidate | None:
        """A line that the project's scenarios already have means what it means there."""
        for hit in self._index.search(request.text, 3, lambda entry: entry.definition.serves(type)):
            for usage in hit.entry.usages:
                if usage.text == request.text:
                    values = tuple(map(Value, usage.values))
                    return Candidate(
                        hit.definition, type or around.type_of(hit.entry, request), values, usage.text
                    )
        return None

    def _as_taught(
        self,
        lesson: Recollection,
        request: Request,
        type: StepType | None,
        around: Surroundings,
        found: Match,
    ) -> Match:
        definition = lesson.entry.definition
        agrees = bool(found.candidates) and found.candidates[0].definition == definition
        if found.status == "ready" and not agrees and not lesson.same_words:
            return replace(found, status="ask")
        (reading,) = self._reader.read(
            request, self._index.search(request.text, 1, lambda entry: entry is lesson.entry)
        )
        values = [taught or one.value for taught, one in zip(lesson.values, reading.fills, strict=True)]
        candidate = editing.candidate_of(definition, type or around.type_of(lesson.entry, request), values)
        sure = lesson.same_words or (found.status == "ready" and found.candidates[0].text == candidate.text)
        return _led_by(candidate, "ready" if sure and self._sound(candidate) else "ask", found)

    def _expected(self, definition: Definition) -> tuple[Expectation, ...]:
        entry = self._index.entry(definition.id)
        if entry is None:
            raise UserError("That step is no longer in the project.", "Say again what should happen.")
        return expectations(entry)


def _candidate(reading: Reading, type: StepType, probability: float) -> Candidate:
    return editing.candidate_of(
        reading.hit.definition, type, [one.value for one in reading.fills], probability
    )


def _effect(candidate: Candidate) -> object:
    """Wordings of one function with the same values do the same thing."""
    definition = candidate.definition
    return (
        definition.file,
        definition.first_line or definition.line,
        tuple(value.text for value in candidate.values),
    )


def _same_function(one: Definition | None, other: Definition) -> bool:
    return one is not None and (one.file, one.function) == (other.file, other.function)


def _led_by(candidate: Candidate, status: Status, found: Match) -> Match:
    return Match(
        status,
        (candidate, *(other for other in found.candidates if other.definition != candidate.definition)),
    )
