"""Gathers the calls that a step might make, and what speaks for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bddassist.english import stems
from bddassist.glue.code.snippet import Snippet
from bddassist.glue.code.symbols import Symbol
from bddassist.glue.drafting.analogy import analogous
from bddassist.glue.drafting.checks import meanings
from bddassist.glue.drafting.explorer import Key, Reach, siblings, uses_of
from bddassist.glue.drafting.similar import Example
from bddassist.glue.drafting.site import Site
from bddassist.glue.homes import neighbours
from bddassist.glue.queue import MissingStep
from step_index.model import Definition

NEAREST = 8  # the examples whose code is adapted
MOST_CANDIDATES = 250


@dataclass
class Candidate:
    key: Key
    symbol: Symbol | None = None
    users: list[Example] = field(default_factory=list)  # the steps that make this call
    home: float = 0  # the likelihood that the step's file has it in reach
    beside: float = 0  # the weight of the examples that use another member of the same object
    analogy: float = 0  # the weight of the examples whose calls, put in our words, give this one
    outdated: float = 0  # and of those that make it, but would not in our words


class Evidence:
    def __init__(
        self,
        missing: MissingStep,
        examples: Sequence[Example],
        homes: Mapping[str, float],
        reach: Mapping[Site, Mapping[Key, Reach]],
    ) -> None:
        self.missing, self.examples, self.homes, self.reach = missing, examples, homes, reach
        self.site = next(iter(reach))
        self.words = stems(missing.step.own_words)
        values = (value for each in missing.step.parameters for value in each.examples[:3])
        self.value_words = stems(" ".join(values))
        self._counts = Counter(word for example in examples for word in example.words)

    @cached_property
    def candidates(self) -> list[Candidate]:
        found: dict[Key, Candidate] = {}
        for example in self.examples:
            for key in dict.fromkeys(use.key for use in uses_of(example.function.body)):
                found.setdefault(key, Candidate(key)).users.append(example)
        for site, reach in self.reach.items():
            for key, each in reach.items():
                candidate = found.setdefault(key, Candidate(key))
                candidate.symbol = candidate.symbol or each.symbol
                candidate.home += self.homes[site.file]
        for example in self.nearest if any(self.reach.values()) else ():
            self._add_siblings(example, found)
        for example, code in self.analogues.items():
            old, new = ({use.key: None for use in uses_of(each)} for each in (example.function.body, code))
            for key in (key for key in new if key not in old):
                found.setdefault(key, Candidate(key)).analogy += self._wide[example]
            for key in (key for key in old if key not in new):
                found[key].outdated += self._wide[example]
        ranked = sorted(found.values(), key=lambda each: -self._promise(each))
        return ranked[:MOST_CANDIDATES]

    @cached_property
    def closeness(self) -> dict[Example, float]:
        """Likeness of wording, raised for a step of the same type, values and home."""
        step = self.missing.step
        return {
            example: example.score
            + 0.25 * self._overlap(example.words)
            + 0.15 * ((example.type == "then") == (step.type == "then"))
            + 0.05 * (example.type == step.type)
            + 0.04 * (len(example.definition.pattern.slots) == len(step.parameters))
            + 0.15 * self.homes.get(example.function.file, 0)
            for example in self.examples
        }

    @cached_property
    def nearest(self) -> list[Example]:
        written = (example for example in self.examples if example.function.code)
        return sorted(written, key=lambda example: -self.closeness[example])[:NEAREST]

    def nearness(self, example: Example) -> float:
        """1 for the nearest, and falling fast."""
        return self._wide[example] / self._wide[self.nearest[0]]

    @cached_property
    def analogues(self) -> dict[Example, Snippet]:
        """The nearest steps' code with other names of the project, which only the explorer knows."""
        examples = self.nearest if any(self.reach.values()) else ()
        found = {each: analogous(each, self.site) for each in examples}
        return {each: code for each, code in found.items() if code.text != each.function.code}

    def features(self) -> dict[str, NDArray[np.float64]]:
        """A column for each kind of evidence, and in it a number for each candidate."""
        if not (rows := [self._row(candidate) for candidate in self.candidates]):
            return {}
        columns = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
        # Where much of the code is unused, one unused helper says little.
        columns["unused_rare"] = columns["unused"] / math.sqrt(max(columns["unused"].sum(), 1))
        return columns

    def _row(self, candidate: Candidate) -> dict[str, float]:
        subject, name = candidate.key
        symbol, users, own = candidate.symbol, candidate.users, stems(name)
        same_type = [user for user in users if (user.type == "then") == (self.missing.step.type == "then")]
        is_unused, match = self._is_unused(candidate), self._overlap(own)
        return {
            "vote": sum(self._sharp[user] for user in users),
            "wide_vote": math.log(sum(self._wide[user] for user in users) + 0.01),
            "nearest_three": sum(each in users for each in self.nearest[:3]) / 3,
            "home_habit": sum(self._home_weights[user] for user in same_type) ** 0.5,
            "company": min(1, sum(self._company.get(user.definition, 0) for user in users)),
            "word_habit": self._habit(users),
            "missed_cue": self._missed_cue(users),
            "new_to_steps": not users,
            "analogy": math.sqrt(candidate.analogy),
            "outdated": math.sqrt(candidate.outdated),
            "object_vote": self._object_votes[subject] ** 0.5 if subject else 0,
            "no_object": not subject,
            "name_said": self._weight(own & (self.words | self.value_words)) / (self._weight(own) or 1),
            "name_match": match,
            "used_match": match * bool(users),
            "covers": self._weight(self.words & (own | stems(subject))) / self._total,
            "unused": is_unused,
            "unused_match": is_unused * match,
            "unused_at_home": is_unused * math.sqrt(candidate.home),
            "is_step": symbol in self._step_functions,
            "accessor": bool(symbol and not symbol.code),
        }

    def _add_siblings(self, example: Example, found: dict[Key, Candidate]) -> None:
        function = example.function
        scope, variables = self.site.inside(function)
        keys: dict[Key, Symbol] = {}
        for use in uses_of(function.body):
            keys |= {(use.subject, each.name): each for each in siblings(use, scope, variables, self.site)}
            if meant := meanings(use, scope, variables):
                keys[use.key] = meant[0]
        for key, symbol in keys.items():
            candidate = found.setdefault(key, Candidate(key))
            candidate.symbol = candidate.symbol or symbol
            candidate.beside += self._wide[example]

    def _promise(self, candidate: Candidate) -> float:
        votes = sum(self._wide[user] + self._home_weights[user] for user in candidate.users)
        match = self._overlap(stems(candidate.key[1]))
        return 5 * (votes + candidate.analogy) + (candidate.home + candidate.beside + 0.02) * (
            match + 0.03 * bool(candidate.symbol and candidate.symbol.code)
        )

    def _is_unused(self, candidate: Candidate) -> bool:
        """A helper that nothing calls yet was most likely written for a step like this."""
        symbol = candidate.symbol
        if not symbol or not symbol.code or candidate.users or symbol in self._step_functions:
            return False
        return self.site.codebase.is_unused(symbol)

    def _habit(self, users: Sequence[Example]) -> float:
        """How surely the steps that have one of our words make this call."""
        shared = Counter(word for user in users for word in user.words & self.words)
        return max((count / (self._counts[word] + 1) for word, count in shared.items()), default=0)

    def _missed_cue(self, users: Sequence[Example]) -> float:
        """The same for a word that all of its users have, and we lack."""
        cues = frozenset.intersection(*(user.words for user in users)) - self.words if users else ()
        return max((len(users) / (self._counts[word] + 0.5) for word in cues), default=0)

    def _overlap(self, words: Iterable[str]) -> float:
        other = set(words)
        return 2 * self._weight(self.words & other) / (self._total + self._weight(other))

    def _weight(self, words: Iterable[str]) -> float:
        return sum(math.log((len(self.examples) + 4) / (self._counts[word] + 2)) for word in words)

    def _softmax(self, temperature: float) -> dict[Example, float]:
        best = max(self.closeness.values(), default=0)
        weights = {
            example: math.exp((score - best) / temperature) for example, score in self.closeness.items()
        }
        total = sum(weights.values())
        return {example: weight / total for example, weight in weights.items()}

    @cached_property
    def _total(self) -> float:
        return self._weight(self.words) or 1

    @cached_property
    def _sharp(self) -> dict[Example, float]:
        return self._softmax(0.05)

    @cached_property
    def _wide(self) -> dict[Example, float]:
        return self._softmax(0.12)

    @cached_property
    def _home_weights(self) -> dict[Example, float]:
        sizes = Counter((each.function.file, each.type == "then") for each in self.examples)
        return {
            each: self.homes.get(each.function.file, 0) / sizes[each.function.file, each.type == "then"]
            for each in self.examples
        }

    @cached_property
    def _object_votes(self) -> dict[str, float]:
        votes: dict[str, float] = defaultdict(float)
        for example in self.examples:
            for subject in {use.subject for use in uses_of(example.function.body)}:
                votes[subject] += self._wide[example]
        return votes

    @cached_property
    def _company(self) -> Mapping[Definition, float]:
        return neighbours(self.site.project, self.missing)

    @cached_property
    def _step_functions(self) -> set[Symbol | None]:
        return {example.function for example in self.examples}
