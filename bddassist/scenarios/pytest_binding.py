"""pytest-bdd runs a scenario only if a test module binds it. This plans the lines that do."""

import os
from collections.abc import Sequence
from pathlib import Path

from bddassist.scenarios.binding_module import BindingModule, anchored, identifier, numbered, relative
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
    """`drafts` pairs each draft with what it is once saved."""
    path, saved = project.root / file, [after for _, after in drafts]
    suite = host_of(project, file, saved[0])
    if suite.test_module is None:
        return [_first_module(project, suite, path)]
    module = BindingModule(project, suite.test_module, path)
    for text in (text for draft in saved for text in _unseen(project, suite, draft)):
        notes.append(f"A developer has to make the step “{text}” visible to {module.file}.")
    if path in suite.only_scenarios:
        for before, after in drafts:
            if before.origin and before.origin.file == file:
                module.retitle(before.origin.saved.title, after.title)
            else:
                module.bind_scenario(after.title)
    elif project.test_module(file) or any(
        BindingModule(project, m, path).binds_folder() for m in _modules(project)
    ):
        return []
    elif module.stands_alone():
        return [_new_module(project, module.path.parent, path, module.reference())]
    else:
        module.bind_feature()
    return [module.edit] if module.edit.after != module.edit.before else []


def _modules(project: Project) -> set[Path]:
    return {suite.test_module for suite in project.suites if suite.test_module}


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


def _first_module(project: Project, suite: Suite, feature: Path) -> FileEdit:
    folder = suite.step_folders[0] if suite.step_folders else project.root
    return _new_module(project, folder, feature, anchored(feature, folder))


def _new_module(project: Project, folder: Path, feature: Path, reference: str) -> FileEdit:
    paths = (folder / f"{name}.py" for name in numbered(f"test_{identifier(feature.stem)}"))
    path = next(path for path in paths if not os.path.lexists(path))
    imports = (
        "from pathlib import Path\n\n" * reference.startswith("str(") + "from pytest_bdd import scenarios"
    )
    return FileEdit(
        file=relative(path, project.root), before=None, after=f"{imports}\n\nscenarios({reference})\n"
    )
