"""The likely next steps, from how the project's own scenarios go on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bddassist.scenarios.draft import Draft
from bddassist.scenarios.templates import bind
from step_index.features import runs
from step_index.model import Definition, StepType
from step_index.patterns import Values
from step_index.project import Project

LONGEST_CONTEXT = 3
CONTEXT_WEIGHT = 20  # each further step in common just before a place makes it count this much more


@dataclass(frozen=True)
class Suggestion:
    definition: Definition
    type: StepType
    values: Values
    text: str


Story = Sequence[Suggestion]  # the steps of one scenario, in order


def next_steps(project: Project, draft: Draft, limit: int = 3) -> list[Suggestion]:
    row = draft.example_rows[0] if draft.example_rows else {}
    so_far = [
        Suggestion(binding.definition, step.type, binding.values, step.text)
        for step in (each.filled(row) for each in draft.all_steps)
        if (binding := bind(project, draft, step)).definition
    ]
    return continuations(stories(project), so_far, limit)


def continuations(known: Sequence[Story], so_far: Story, limit: int) -> list[Suggestion]:
    """Every place in every scenario votes for its step, by how much what led up to it is like the draft."""
    ours = {step.definition.id for step in so_far}
    texts = {step.text for step in so_far}
    votes: dict[str, dict[tuple[int, int], float]] = defaultdict(dict)  # by definition, then by place
    for number, story in enumerate(known):
        theirs: set[str] = set()
        same_texts = 0
        for index, step in enumerate(story):
            context = _context(story, index, so_far)
            likeness = len(ours & theirs) / len(ours | theirs) if ours else float(not theirs)
            if (context or likeness) and step.text not in texts:
                weight = CONTEXT_WEIGHT**context * (0.1 + likeness) ** 2 * (1 + same_texts)
                votes[step.definition.id][number, index] = weight
            theirs.add(step.definition.id)
            same_texts += step.text in texts
    ranked = sorted(votes.values(), key=lambda places: -sum(places.values()))
    best = (max(places, key=places.__getitem__) for places in ranked[: limit * 2])
    adapted = (_adapted(known[number], index, so_far) for number, index in best)
    return [step for step in adapted if step.text not in texts][:limit]


@lru_cache(maxsize=4)
def stories(project: Project) -> list[Story]:
    """An outline counts once, with its first example."""
    steps = {
        (usage.file, usage.line, usage.text): Suggestion(definition, usage.type, usage.values, usage.text)
        for definition in project.definitions
        for usage in project.usages(definition)
    }
    found: dict[tuple[str, int], Story] = {}
    for feature in project.features:
        for run in runs(feature):
            keys = ((feature.file, step.line, step.text) for step in run.background + run.steps)
            found.setdefault((feature.file, run.scenario.line), [steps[key] for key in keys if key in steps])
    return list(found.values())


def _context(story: Story, index: int, so_far: Story) -> int:
    """How many steps just before this place are those that end the draft."""
    most = min(index, len(so_far), LONGEST_CONTEXT)
    return next(
        (n for n in range(most) if story[index - 1 - n].definition != so_far[-1 - n].definition), most
    )


def _adapted(story: Story, index: int, so_far: Story) -> Suggestion:
    """Where that scenario speaks of "Ada" and the draft of "Bob", so does the suggestion. Numbers stay."""
    ours = {step.definition: step.values for step in so_far}
    renamed = {
        theirs: mine
        for earlier in story[:index]
        for theirs, mine in zip(earlier.values, ours.get(earlier.definition, ()), strict=False)
        if theirs and mine and any(char.isalpha() for char in theirs)
    }
    step = story[index]
    values = tuple(value and renamed.get(value, value) for value in step.values)
    text = step.definition.pattern.render(values) if values != step.values else None
    return Suggestion(step.definition, step.type, values, text) if text else step
