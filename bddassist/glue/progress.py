"""The tag that a scenario carries for as long as it waits for a step's code."""

from collections.abc import Iterable

from bddassist.glue.queue import MissingStep, stub_of
from bddassist.scenarios.changes import Change, FileEdit, read_text
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.feature_file import FeatureFile
from bddassist.scenarios.reading import draft_of
from bddassist.scenarios.templates import bind
from step_index.project import Project

IN_PROGRESS = "@wip"
Scenarios = set[tuple[str, int]]  # file and line


def marked(project: Project, draft: Draft) -> Draft:
    """A scenario that uses a stub cannot pass yet, whoever asked for the stub."""
    row = draft.example_rows[0] if draft.example_rows else {}
    found = (bind(project, draft, step.filled(row)).definition for step in draft.all_steps)
    return draft.add_tags(IN_PROGRESS) if any(each and stub_of(project, each) for each in found) else draft


def in_progress(project: Project) -> Scenarios:
    return {
        (feature.file, scenario.line)
        for feature in project.features
        for _, scenario in feature.all_scenarios()
        if IN_PROGRESS.removeprefix("@") in scenario.tags
    }


def waiting_for(steps: Iterable[MissingStep]) -> Scenarios:
    return {(place.file, place.scenario_line) for missing in steps for place in missing.places}


def untagging(project: Project, scenarios: Scenarios) -> Change:
    edits = []
    for file in sorted({file for file, _ in scenarios}):
        before = read_text(project.root, file)
        edited = FeatureFile(before or "", file, project.runner, project.language)
        lines = [scenario.line for _, scenario in edited.feature.all_scenarios()]
        for number in (number for number, line in enumerate(lines) if (file, line) in scenarios):
            found = list(edited.feature.all_scenarios())[number]
            edited.update(found, draft_of(edited.feature, *found).remove_tags(IN_PROGRESS), move=False)
        edits.append(FileEdit(file=file, before=before, after=edited.text))
    return Change(tuple(edits))
