"""Where a new scenario belongs in a project of several suites, each of which sees its own steps."""

from collections import Counter
from pathlib import Path

from bddassist.scenarios.draft import Draft
from bddassist.scenarios.parts import Step
from step_index.model import Definition
from step_index.project import Project
from step_index.suite import Suite


def home_folder(project: Project, draft: Draft) -> Path:
    """That of a suite which sees the draft's steps, and whose features use them most."""
    if len(project.feature_folders) == 1 or not draft.steps:
        return project.features_folder
    kinship = _kinship(project, draft)
    home = max(project.suites, key=lambda suite: (-len(unseen(project, suite, draft)), kinship[suite]))
    return home.feature_folder


def host_of(project: Project, file: str, draft: Draft) -> Suite:
    """The pytest-bdd suite that runs this file; else, of those that see most steps, the nearest in kind."""
    if project.test_module(file):
        return project.suite(file)
    kinship, folder = _kinship(project, draft), project.suite(file).feature_folder

    def merit(suite: Suite) -> tuple[float, ...]:
        return -len(unseen(project, suite, draft)), suite.runs, suite.feature_folder == folder, kinship[suite]

    return max(project.suites, key=merit)


def unseen(project: Project, suite: Suite, draft: Draft) -> list[str]:
    """The steps that the project has, but not where this suite can see them."""
    hidden = (step for step in steps_as_run(draft) if not suite_definition(suite, step))
    return [step.text for step in hidden if project.bind(step.type, step.text).definition]


def steps_as_run(draft: Draft) -> list[Step]:
    return [step.filled(next(iter(draft.example_rows), {})) for step in draft.all_steps]


def suite_definition(suite: Suite, step: Step) -> Definition | None:
    serving = (each for each in suite.definitions if each.serves(step.type))
    return next((each for each in serving if each.pattern.bind(step.text) is not None), None)


def _kinship(project: Project, draft: Draft) -> dict[Suite, float]:
    """Each step has one vote, shared among the suites whose features have the lines most like it."""
    votes = dict.fromkeys(project.suites, 0.0)
    for step in steps_as_run(draft):
        definition = project.bind(step.type, step.text).definition
        usages = project.usages(definition) if definition else ()
        alike = [usage for usage in usages if usage.text == step.text] or usages
        for file, count in Counter(usage.file for usage in alike).items():
            votes[project.suite(file)] += count / len(alike)
    return votes
