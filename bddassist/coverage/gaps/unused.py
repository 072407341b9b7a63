"""Steps that someone took the trouble to write, and that no scenario uses."""

from collections.abc import Iterator

from bddassist.coverage.gaps.ideas import Ground, Idea, hop_of, sentence, swapped, until_checked
from bddassist.coverage.gaps.strangers import Strangers, type_of
from bddassist.coverage.model import Use
from step_index.features import Step


def unused_steps(ground: Ground, strangers: Strangers) -> Iterator[Idea]:
    definitions = ground.tracer.project.definitions
    # A function with several wordings is tested through any of them.
    exercised = {
        (definition.file, definition.first_line) for definition in ground.uses if definition.first_line
    }
    for definition in definitions:
        if (
            definition in ground.uses
            or definition.installed
            or (definition.file, definition.first_line) in exercised
        ):
            continue
        type = type_of(definition)
        line = strangers.line(definition, type)
        kin = strangers.kin(definition, type) or strangers.kin(definition, "given", "when", "then")
        if line is None or kin is None:
            continue
        use, kinship = kin
        steps, at = _placed(line.step, use)
        yield Idea(
            origin="unused-step",
            subject=(definition.id,),
            confidence=0.68 + 0.15 * min(kinship, 1) - 0.04 * max(len(line.guessed) - 1, 0),
            rationale=f"No scenario uses the step “{definition.pattern.sentence}”.",
            title=sentence(line.step.text),
            base=use.walk,
            steps=steps,
            at=at,
            guessed=line.guessed,
        )


def _placed(step: Step, kin: Use) -> tuple[tuple[Step, ...], int]:
    """A Given joins the others as the last; a When or a Then takes the place of its kin."""
    walk = kin.walk
    if step.type == kin.step.type != "given":
        return swapped(kin, step), kin.at
    hop = hop_of(walk.hops, kin.at)
    at = {"given": walk.hops[0].source_at + 1, "when": hop.source_at + 1, "then": hop.at + 1}[step.type]
    return until_checked([*walk.steps[:at], step, *walk.steps[at:]], at), at
