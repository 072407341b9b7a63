"""Gathers the pairs: people's corrections, and three rewordings of each step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bddassist.matching.results import Candidate
from bddassist.tuning.pairs import Pair, Split
from bddassist.tuning.progress import shown
from bddassist.tuning.rewording import STYLES, reworder_for
from bddassist.tuning.rules import RULES
from bddassist.tuning.samples import samples, usual_type
from bddassist.tuning.trial import matcher_with
from bddassist.tuning.vetting import fault_in_meaning, fault_in_words
from bddassist.workspace import Workspace
from step_index.search.entry import Entry

if TYPE_CHECKING:
    from bddassist.llm.model import LanguageModel

REWORDINGS = 3


@dataclass
class _Step:
    entry: Entry
    lines: Sequence[Candidate]  # one for each style
    pairs: list[Pair] = field(default_factory=list)


def gather(
    workspace: Workspace, model: "LanguageModel | None", most_steps: int | None = None
) -> tuple[Split, Counter[str]]:
    """The pairs, and how many of the model's rewordings were thrown out, by reason."""
    project = workspace.project
    entries = sorted(workspace.index.entries, key=lambda entry: -len(entry.usages))
    steps = [_Step(entry, lines) for entry in entries if (lines := samples(entry, project, len(STYLES)))]
    rejected = _reword(steps[:most_steps], model, workspace) if model else Counter[str]()
    for step in steps:
        for rule, line in zip(RULES[: REWORDINGS - len(step.pairs)], step.lines, strict=False):
            step.pairs.append(Pair(rule(line, step.entry), line, "rule"))
    pairs = [*_corrections(workspace), *(pair for step in steps for pair in step.pairs)]
    return Split.of(pairs, project.definitions), rejected


def _corrections(workspace: Workspace) -> Iterator[Pair]:
    matcher = workspace.matcher
    for lesson in matcher.lessons.all():
        if entry := workspace.index.entry(lesson.definition):
            step = matcher.candidate(entry.definition, usual_type(entry), lesson.values)
            yield Pair(lesson.request, step, "correction")


def _reword(steps: Sequence[_Step], model: "LanguageModel", workspace: Workspace) -> Counter[str]:
    rejected: Counter[str] = Counter()
    # The shipped models vet, so that the pairs do not depend on an earlier tuning, nor favour it.
    matcher = matcher_with(workspace, workspace.encoder, lessons=())
    # Style by style, so that the model reads each style's examples once.
    tasks = [(style, step, step.lines[i]) for i, style in enumerate(STYLES) for step in steps]
    with reworder_for(model) as reworder:
        for style, step, line in shown(tasks, "Rewording"):
            if len(step.pairs) == REWORDINGS:
                continue
            text = reworder.reword(line.text, style)
            if fault := fault_in_words(text, line) or fault_in_meaning(text, line, matcher):
                rejected[fault] += 1
            else:
                step.pairs.append(Pair(text, line, "model"))
    return rejected
