"""A step that a tester wishes for in a draft, on its way to being a stub."""

from collections.abc import Sequence

from bddassist.glue.queue import MissingStep, Place
from bddassist.glue.stubs import StubPlan, plan_stubs
from bddassist.glue.wording import NewStep, joined, word_step
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.parts import Step
from step_index.project import Project


def word_wishes(steps: Sequence[Step], draft: Draft, values: Sequence[str] = ()) -> list[NewStep]:
    """Steps that differ only in their values become one. `values` are further words that may vary."""
    worded: list[NewStep] = []
    for new in (word_step(step, draft.example_rows, values) for step in steps):
        for at, known in enumerate(worded):
            if both := joined(known, new):
                worded[at] = both
                break
        else:
            worded.append(new)
    return worded


def plan_wishes(project: Project, wishes: Sequence[NewStep], draft: Draft) -> StubPlan:
    """All of them or none, since the tester confirms them together."""
    plan = plan_stubs(project, [MissingStep(wish, _places(wish, draft)) for wish in wishes])
    if plan.refused:
        raise plan.refused[0][1]
    return plan


def _places(wish: NewStep, draft: Draft) -> tuple[Place, ...]:
    earlier = tuple((step.type, step.text) for step in draft.all_steps if step.text not in wish.lines)
    file = draft.origin.file if draft.origin else ""
    return tuple(
        Place((*earlier, (type, line)), len(earlier), draft.title, draft.feature_title, draft.story, file)
        for type in wish.types
        for line in wish.lines
    )
