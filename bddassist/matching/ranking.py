"""Search, read, weigh: the filled candidates for a request, likeliest first."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bddassist.matching.context import PRONOUN, Surroundings
from bddassist.matching.editing import candidate_of, changed
from bddassist.matching.evidence import Evidence, evidence_for
from bddassist.matching.filling import odds
from bddassist.matching.judge import Judge
from bddassist.matching.reader import Reader, Reading
from bddassist.matching.request import Request
from bddassist.matching.results import Candidate, Match
from bddassist.matching.shortlist import shortlist
from step_index.errors import UserError
from step_index.model import Definition, StepType
from step_index.search.index import Hit, StepIndex
from step_index.search.syntax import NEGATIONS
from step_index.search.wording import words

SEARCH_DISAGREES = 0.1  # in search score
WORTH_OFFERING = 0.1  # the probability of a value


@dataclass(frozen=True)
class Ranker:
    index: StepIndex
    reader: Reader
    judge: Judge

    def rank(self, request: Request, type: StepType | None, around: Surroundings) -> Match:
        hits = shortlist(self.index, request, type, around.leaning)
        if not hits:
            return Match("missing", ())
        readings = [around.resolve(request, reading) for reading in self.reader.read(request, hits)]
        evidence = evidence_for(request, type, readings, self.index)
        types = [type or around.type_of(hit.entry, request) for hit in hits]
        delays = [0 if type else around.delay(inferred) for inferred in types]
        leanings = [around.leaning(hit.entry) - delay for hit, delay in zip(hits, delays, strict=True)]
        # Context moves probability among the steps; it must not make a step out of "none of these".
        present = self.judge.shares(evidence).sum()
        shares = self.judge.shares(evidence, leanings)
        shares *= present / shares.sum()
        pooled: dict[object, Candidate] = {}
        for i in shares.argsort()[::-1]:
            values = [one.value for one in readings[i].fills]
            candidate = candidate_of(hits[i].definition, types[i], values, 0)
            candidate = replace(candidate, values_probability=self.judge.values_right(evidence[i]))
            first = pooled.get(effect(candidate), candidate)
            pooled[effect(candidate)] = replace(first, probability=first.probability + float(shares[i]))
        candidates = tuple(sorted(pooled.values(), key=lambda one: -one.probability))
        if 1 - present >= self.judge.missing_from:
            return Match("missing", candidates)
        certainty = candidates[0].probability * candidates[0].values_probability
        best = next(i for i, hit in enumerate(hits) if hit.definition is candidates[0].definition)
        sure = certainty >= self.judge.ready_from and not _vetoed(hits[best], hits, evidence[best])
        return Match("ready" if sure else "ask", (_completed(candidates[0], readings[best]), *candidates[1:]))

    def read(self, request: Request, definition: Definition) -> Reading:
        hits = self.index.search(request.mended, 1, lambda entry: entry.definition.id == definition.id)
        return self.reader.read(request, hits)[0]


def _vetoed(best: Hit, hits: list[Hit], evidence: Evidence) -> bool:
    """The reader is now and then sure and wrong. Search may disagree, or a plain value be left over."""
    disputed = max(hit.score for hit in hits) - best.score > SEARCH_DISAGREES
    return disputed or bool(evidence["values unused quoted"] or evidence["values unused number"])


def _completed(candidate: Candidate, reading: Reading) -> Candidate:
    """Rather than ask for what the person may well have said, offers their words for them to check."""
    for fills in reading.assignments if candidate.missing else ():
        said = (
            i for i in candidate.missing if fills[i].span and not PRONOUN.fullmatch(fills[i].value.text or "")
        )
        found = {i: replace(fills[i].value, doubtful=True) for i in said}
        same_otherwise = all(i in found or one.value == candidate.values[i] for i, one in enumerate(fills))
        if len(found) == len(candidate.missing) and same_otherwise and odds(fills) >= WORTH_OFFERING:
            with suppress(UserError):  # they would not bind
                return changed(candidate, found)
    return candidate


def effect(candidate: Candidate) -> object:
    """Wordings of one function do the same thing if they have the same values and the same polarity."""
    definition = candidate.definition
    negated = not NEGATIONS.isdisjoint(words(candidate.text))
    values = tuple(value.text for value in candidate.values)
    return definition.file, definition.first_line or definition.line, negated, values
