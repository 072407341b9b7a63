"""pytest-bdd runs a scenario only if a test module binds it. This plans the lines that do."""

import os
from collections.abc import Sequence
from pathlib import Path

from bddassist.scenarios.binding_module import BindingModule, identifier, literal, numbered, relative
from bddassist.scenarios.changes import FileEdit
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.homes import host_of, steps_as_run, suite_definition, unseen
from step_index.project import Project
from step_index.suite import Suite


def plan_binding(
    project: Project, file: str, drafts: Sequence[tuple[Draft, Draft]], notes: list[str]
) -> list[FileEdit]:
    """`project` already holds the saved feature. `drafts` pairs each draft with what it is once saved."""
    path, saved = project.root / file, [after for _, after in drafts]
    suite = host_of(project, file, saved[0])
    if suite.test_module is None:
        return [_new_module(project.root, suite, path)]
    module = BindingModule(project.root, suite, path)
    for text in (text for draft in saved for text in unseen(project, suite, draft)):
        notes.append(f"A developer has to make the step “{text}” visible to {module.file}.")
    if path in suite.only_scenarios:
        for before, after in drafts:
            if before.origin and before.origin.file == file:
                module.retitle(before.origin.saved.title, after.title)
            else:
                module.bind_scenario(after.title)
    elif project.test_module(file):
        return []
    elif module.binds_one_feature() and _needs_nothing_of(project, suite, module, saved):
        return [_new_module(project.root, suite, path)]
    else:
        module.bind_feature()
        notes.append(f"It will be run by {module.file}, which sees the steps that it needs.")
    return [module.edit] if module.edit.after != module.edit.before else []


def _needs_nothing_of(project: Project, suite: Suite, module: BindingModule, drafts: Sequence[Draft]) -> bool:
    """Whether the steps would work in a new module beside this one, without what it defines or imports."""
    if module.is_bare():
        return True
    definitions = [suite_definition(suite, step) for draft in drafts for step in steps_as_run(draft)]
    users = {
        project.test_module(usage.file)
        for each in filter(None, definitions)
        for usage in project.usages(each)
    }
    # Steps of a conftest.py may still count on a fixture of the one module that uses them.
    are_shared = all(Path(each.file).name == "conftest.py" for each in definitions if each)
    return are_shared and len(users - {None}) > 1


def _new_module(root: Path, suite: Suite, feature: Path) -> FileEdit:
    """Beside the suite's module or, in a project that has none yet, beside its steps."""
    folder = suite.test_module.parent if suite.test_module else next(iter(suite.step_folders), root)
    # Named as that module is: beside test_crop_bdd.py for crop.feature, test_zoom_bdd.py for zoom.feature.
    model = suite.test_module.stem if suite.test_module else ""
    own = next((each.stem for each in suite.features if each.stem in model and each != feature), None)
    before, _, after = model.rpartition(own) if own else ("test_", "", "")
    paths = (folder / f"{name}.py" for name in numbered(before + identifier(feature.stem), after))
    path = next(path for path in paths if not os.path.lexists(path))
    reference = literal(relative(feature, suite.base_folder or folder))
    text = f"from pytest_bdd import scenarios\n\nscenarios({reference})\n"
    return FileEdit(file=relative(path, root), before=None, after=text)
