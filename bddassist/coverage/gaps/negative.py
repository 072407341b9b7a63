"""Actions that are only ever shown to succeed."""

from collections import defaultdict
from collections.abc import Iterator

from bddassist.coverage.gaps.ideas import Ground, Idea, plainness, sentence
from bddassist.coverage.gaps.strangers import Strangers, type_of
from bddassist.coverage.model import Edge, Use
from bddassist.coverage.tracing import NEGATIVE
from bddassist.coverage.vocabulary import tells_of_obstacle, tells_of_refusal
from step_index.features import Step
from step_index.model import Definition

UNWRITTEN_OUTCOME = "the action is refused"


def missing_negative_paths(ground: Ground, strangers: Strangers) -> Iterator[Idea]:
    definitions = ground.tracer.project.definitions
    refusals = [d for d in definitions if type_of(d) == "then" and tells_of_refusal(d.pattern.sentence)]
    obstacles = [d for d in definitions if type_of(d) == "given" and tells_of_obstacle(d.pattern.sentence)]
    by_action = defaultdict(list)
    for edge in ground.graph.edges:
        if edge.is_action:
            by_action[edge.action.family].append(edge)
    for family, edges in by_action.items():
        if any(_is_negative(ground, edge) for edge in edges):
            continue
        use = min(
            (use for edge in edges for use in ground.graph.uses(edge)), key=lambda use: plainness(use.walk)
        )
        action = ground.binding(use).definition
        if action is None or not (spoilt := _spoilt(ground, strangers, use, action, obstacles)):
            continue
        steps, cause = spoilt
        refusal = _nearest(strangers, action, refusals)
        outcome = refusal and strangers.line(refusal, "then")
        yield Idea(
            origin="negative-path",
            subject=(family,),
            # Where the project can say "refused" of its neighbours, this one can likely be refused too.
            confidence=0.8 if outcome else 0.62,
            rationale=f"“{action.pattern.sentence}” is only tested where it works, never when {cause}.",
            title=sentence(f"{steps[-1].text} fails when {cause}"),
            base=use.walk,
            steps=(*steps, outcome.step if outcome else Step("", "then", UNWRITTEN_OUTCOME, 0)),
            at=len(steps) - 1,
            guessed=outcome.guessed if outcome else (),
            invented=(UNWRITTEN_OUTCOME,),
        )


def _is_negative(ground: Ground, edge: Edge) -> bool:
    uses = ground.graph.uses(edge)
    return tells_of_refusal(edge.target.label) or any(NEGATIVE in use.walk.hops[0].edge.guard for use in uses)


def _spoilt(
    ground: Ground, strangers: Strangers, use: Use, action: Definition, obstacles: list[Definition]
) -> tuple[tuple[Step, ...], str] | None:
    """The scenario up to the action, with an obstacle in its way or a value that cannot be right."""
    steps = use.walk.steps[: use.at + 1]
    obstacle = _nearest(strangers, action, obstacles)
    line = obstacle and strangers.line(obstacle, "given")
    if line and line.step.text not in use.walk.texts:
        at = use.walk.hops[0].source_at + 1
        return (*steps[:at], line.step, *steps[at:]), line.step.text
    for index, slot in enumerate(action.pattern.slots):
        value, told = ("-1", "negative") if slot.kind in ("integer", "number") else ("?", "not valid")
        if not slot.choices and (step := ground.reworded(use, index, value)):
            return (*steps[:-1], step), f"{slot.name} is {told}"
    return None


def _nearest(strangers: Strangers, action: Definition, others: list[Definition]) -> Definition | None:
    kinships = {other: strangers.kinship(other, action) for other in others}
    return max((other for other in others if kinships[other] >= 0.3), key=kinships.__getitem__, default=None)
