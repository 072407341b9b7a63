"""pytest-bdd runs a scenario only if a test module binds it. This plans the lines that do."""

import os
from collections.abc import Sequence
from pathlib import Path

from bddassist.scenarios.binding_module import BindingModule, identifier, literal, numbered, relative
from bddassist.scenarios.changes import FileEdit
from bddassist.scenarios.draft import Draft
from step_index.project import Project
from step_index.suite import Suite


def host_of(project: Project, file: str, draft: Draft) -> Suite:
    """The suite that runs this file, else the nearest of those that see most of the draft's steps."""
    nearest = project.suite(file)
    if project.test_module(file):
        return nearest
    return max(project.suites, key=lambda suite: (-len(_unseen(project, suite, draft)), suite is nearest))


def plan_binding(
    project: Project, file: str, drafts: Sequence[tuple[Draft, Draft]], notes: list[str]
) -> list[FileEdit]:
    """`project` already holds the saved feature. `drafts` pairs each draft with what it is once saved."""
    path, saved = project.root / file, [after for _, after in drafts]
    suite = host_of(project, file, saved[0])
    if suite.test_module is None:
        return [_new_module(project.root, suite, path)]
    module = BindingModule(project.root, suite, path)
    for text in (text for draft in saved for text in _unseen(project, suite, draft)):
        notes.append(f"A developer has to make the step “{text}” visible to {module.file}.")
    if path in suite.only_scenarios:
        for before, after in drafts:
            if before.origin and before.origin.file == file:
                module.retitle(before.origin.saved.title, after.title)
            else:
                module.bind_scenario(after.title)
    elif project.test_module(file):
        return []
    elif module.stands_alone():
        return [_new_module(project.root, suite, path)]
    else:
        module.bind_feature()
    return [module.edit] if module.edit.after != module.edit.before else []


def _unseen(project: Project, suite: Suite, draft: Draft) -> list[str]:
    """The steps that the project has, but not where this suite can see them."""
    steps = (step.filled(next(iter(draft.example_rows), {})) for step in draft.all_steps)
    return [
        step.text
        for step in steps
        if project.bind(step.type, step.text).definition
        and not any(
            each.serves(step.type) and each.pattern.bind(step.text) is not None for each in suite.definitions
        )
    ]


def _new_module(root: Path, suite: Suite, feature: Path) -> FileEdit:
    """Beside the suite's module or, in a project that has none yet, beside its steps."""
    folder = suite.test_module.parent if suite.test_module else next(iter(suite.step_folders), root)
    paths = (folder / f"{name}.py" for name in numbered(f"test_{identifier(feature.stem)}"))
    path = next(path for path in paths if not os.path.lexists(path))
    reference = literal(relative(feature, suite.base_folder or folder))
    text = f"from pytest_bdd import scenarios\n\nscenarios({reference})\n"
    return FileEdit(file=relative(path, root), before=None, after=text)
