"""The first retriever: the project's written steps, by how like the missing one they read."""

from dataclasses import dataclass
from functools import cached_property

from bddassist.english import stems
from bddassist.glue.code.symbols import Symbol
from bddassist.glue.queue import MissingStep, is_stub
from bddassist.glue.revision import Revision
from bddassist.glue.wording import NewStep
from step_index.model import Definition, StepType, Usage
from step_index.search.index import StepIndex


@dataclass(frozen=True, eq=False)
class Example:
    definition: Definition
    function: Symbol
    usages: tuple[Usage, ...]
    score: float

    @cached_property
    def step(self) -> NewStep:
        return NewStep.of(self.definition, self.usages)

    @cached_property
    def words(self) -> frozenset[str]:
        parts = self.definition.pattern.parts
        return frozenset(stems(" ".join(part for part in parts if isinstance(part, str))))

    @property
    def type(self) -> StepType | None:
        return self.usages[0].type if self.usages else self.definition.type or self.definition.written_as


def similar_steps(revision: Revision, index: StepIndex, missing: MissingStep, query: str) -> list[Example]:
    """All that have code, by embedding and by text, best first. Steps drafted just now are among them."""
    scores = {hit.definition: hit.score for hit in index.search(query, len(index.entries))}
    project, examples = revision.project, {}
    for definition in sorted(project.definitions, key=lambda definition: -scores.get(definition, 0)):
        function = revision.codebase.function_at(definition.file, definition.line)
        if function and function not in examples and definition != missing.stub and not is_stub(function):
            score = scores.get(definition, 0)
            examples[function] = Example(definition, function, project.usages(definition), score)
    return list(examples.values())
