"""The existing step that an undefined line most resembles."""

import re
from collections import defaultdict
from functools import cached_property

from step_index.model import Definition, StepType
from step_index.project import Project

MOST_COMPARED = 100
LEAST_LIKENESS = 50
OTHER_TYPE_PENALTY = 5
_VALUE = re.compile(r'"[^"]*"|\b\d+(?:\.\d+)?\b')


class Nearest:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[tuple[StepType, str], Definition | None] = {}

    def to(self, type: StepType, text: str) -> Definition | None:
        plain = _without_values(text)
        if (type, plain) not in self._known:
            self._known[type, plain] = self._best(type, plain)
        return self._known[type, plain]

    def _best(self, type: StepType, plain: str) -> Definition | None:
        from rapidfuzz import fuzz, process

        # Comparing only with the steps that share its rarest words keeps a large project linear.
        candidates: dict[int, str] = {}
        for sharing in sorted(filter(None, map(self._by_word.get, plain.split())), key=len):
            for at in sharing[: MOST_COMPARED - len(candidates)]:
                candidates[at] = self._wordings[at][0]
        found = process.extract(plain, candidates, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
        scored = [(score, self._wordings[at][1]) for _, score, at in found]
        best = max(
            scored, key=lambda pair: pair[0] - OTHER_TYPE_PENALTY * (not pair[1].serves(type)), default=None
        )
        return best[1] if best else None

    @cached_property
    def _wordings(self) -> list[tuple[str, Definition]]:
        wordings = []
        for definition in (*self._project.definitions, *self._project.unloaded):
            blanked = "".join(part if isinstance(part, str) else "0" for part in definition.pattern.parts)
            texts = [blanked, *(usage.text for usage in self._project.usages(definition)[:1])]
            wordings += [(plain, definition) for plain in dict.fromkeys(map(_without_values, texts))]
        return wordings

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        filed = defaultdict(list)
        for at, (plain, _) in enumerate(self._wordings):
            for word in set(plain.split()):
                filed[word].append(at)
        return filed


def _without_values(text: str) -> str:
    return " ".join(re.findall(r"\w+", _VALUE.sub("_", text).casefold()))
