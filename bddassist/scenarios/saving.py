"""Plans the saving of drafts. Nothing is written until the plan's change is applied."""

import os
import re
import textwrap
from collections.abc import Sequence
from pathlib import PurePosixPath

from bddassist.scenarios import fitting
from bddassist.scenarios.changes import Change, FileEdit, inside, read_text
from bddassist.scenarios.checking import check_everywhere
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.feature_file import FeatureFile, Found
from bddassist.scenarios.homes import home_folder
from bddassist.scenarios.outlines import require_examples
from bddassist.scenarios.parts import Frozen
from bddassist.scenarios.pytest_binding import plan_binding
from bddassist.scenarios.reading import draft_of, opened, surroundings
from bddassist.scenarios.writing import to_gherkin
from step_index.errors import UserError
from step_index.project import Project

LONGEST_NAME = 60
NOT_IN_WINDOWS_NAMES = re.compile(r'(?i)[<>:"|?*]|(^|/)(con|prn|aux|nul|com\d|lpt\d)[./]')


class SavePlan(Frozen):
    file: str
    change: Change  # no edits: it is saved already
    draft: Draft  # as it stands once saved, with its origin
    others: tuple[Draft, ...] = ()
    notes: tuple[str, ...] = ()  # what the person might not expect


def plan_save(
    project: Project, draft: Draft, file: str | None = None, others: Sequence[Draft] = ()
) -> SavePlan:
    """Edits the scenario where it came from that file, else adds it. The others go to the same file."""
    file = _resolved(project, file, draft) if file and file.strip() else default_file(project, draft)
    before = read_text(project.root, file)
    notes: list[str] = []
    text, placed = before or "", []
    for each in (draft, *others):
        if not each.is_saved:
            _require_steps(project, each)
        text, saved = _put(project, text, file, _titled(each, file), notes)
        placed.append(saved)
    final = FeatureFile(text, file, project.runner, project.language)
    drafts = [
        opened(final.feature, *found)
        for each in placed
        if each.origin and (found := final.find(each, each.origin.line))
    ]
    edits = [] if text == before else [FileEdit(file=file, before=before, after=text)]
    if project.runner != "cucumber-jvm" and text.startswith("\ufeff"):
        notes.append(f"{project.runner} cannot run {file} until it is saved without its byte order mark.")
    if project.runner == "pytest-bdd" and edits:
        edits += plan_binding(
            project.with_files({file: text}), file, list(zip((draft, *others), drafts, strict=True)), notes
        )
    return SavePlan(
        file=file,
        change=Change(tuple(edits)),
        draft=drafts[0],
        others=tuple(drafts[1:]),
        notes=tuple(dict.fromkeys(notes)),
    )


def _require_steps(project: Project, draft: Draft) -> None:
    if not draft.steps:
        raise UserError("The scenario has no steps yet.", "Say what should happen first.")
    require_examples(project, draft)


def default_file(project: Project, draft: Draft) -> str:
    """Where it came from, else the file of the feature with its title, else a name made from a title."""
    if draft.origin:
        return draft.origin.file
    title = draft.feature_title.casefold()
    if same := [feature for feature in project.features if title and feature.name.casefold() == title]:
        return max(same, key=lambda each: surroundings(each, None).story == draft.story).file
    name = _stem(project, draft.feature_title or draft.title or _gist(draft))
    return _in_project(project, f"{name or 'new_scenarios'}.feature", home_folder(project, draft))


def _stem(project: Project, title: str) -> str:
    """Its words, joined as in the names of the project's other files."""
    stems = [PurePosixPath(feature.file).stem for feature in project.features]
    joint = max("_- ", key=lambda mark: sum(mark in stem for stem in stems))
    return joint.join(re.findall(r"[^\W_]+", title.lower()))[:LONGEST_NAME].rstrip(joint)


def _resolved(project: Project, name: str, draft: Draft) -> str:
    name = name.strip().strip("\"'“”").replace("\\", "/")
    if name.endswith(("/", "/.", "..")) or name in (".", ".feature"):
        name += "/" + PurePosixPath(default_file(project, draft)).name
    if name.lower().endswith(".feature"):
        name = name[: -len(".feature")]
    elif re.search(r"\.[a-z]{1,4}$", name, re.IGNORECASE):
        raise UserError(f"Scenarios cannot be saved in {name}.", "Give a name that ends in .feature.")
    elif re.fullmatch(r"\w+(?: \w+)+", name) and not any(f"{name}." in f.file for f in project.features):
        name = _stem(project, name)
    name += ".feature"
    # Names that differ only in case are one file on Windows and macOS.
    known = [
        each.file for each in project.features if f"/{each.file}".casefold().endswith(f"/{name}".casefold())
    ]
    from_root = _in_project(project, name, project.root) if ".." not in name else ""
    if from_root in known:
        return from_root
    if draft.origin and draft.origin.file in known:
        return draft.origin.file
    if len(known) == 1:
        return known[0]
    folders = (project.features_folder, *project.feature_folders)
    is_from_root = "/" in name and any((project.root / from_root).is_relative_to(each) for each in folders)
    file = (
        from_root if from_root and is_from_root else _in_project(project, name, home_folder(project, draft))
    )
    if not any((project.root / file).is_relative_to(each) for each in folders):
        raise UserError(f"The tests would not find {file}.", "Save it in the folder of the other features.")
    if NOT_IN_WINDOWS_NAMES.search(file):
        raise UserError(f"{name} cannot be the name of a file.", "Use letters, digits and underscores.")
    return file


def _in_project(project: Project, name: str, base: os.PathLike[str]) -> str:
    file = os.path.relpath(os.path.join(base, name), project.root).replace(os.sep, "/")  # noqa: PTH118
    inside(project.root, file)
    return file


def _gist(draft: Draft) -> str:
    """What happens in it, to stand for a title."""
    actions = [step for step in draft.steps if step.type == "when"] or draft.steps
    return textwrap.shorten(actions[0].text, 80, placeholder="…") if actions else ""


def _titled(draft: Draft, file: str) -> Draft:
    if draft.origin:
        return draft.changed(title=draft.title or draft.origin.saved.title)
    title = _gist(draft)
    name = re.sub(r"[_-]+", " ", PurePosixPath(file).stem)
    return draft.changed(
        title=draft.title or title[:1].upper() + title[1:],
        feature_title=draft.feature_title or name[:1].upper() + name[1:],
    )


def _put(project: Project, before: str, file: str, draft: Draft, notes: list[str]) -> tuple[str, Draft]:
    """The file's new text, and the draft as it reads there."""
    is_new = not before.strip()
    target = FeatureFile(
        to_gherkin(draft, project) if is_new else before, file, project.runner, project.language
    )
    if is_new:
        found = next(target.feature.all_scenarios())
    elif draft.origin and draft.origin.file == file:
        draft, found = _edit(target, draft, notes)
    else:
        draft = fitting.as_newcomer(draft, target.surroundings(draft.rule), file, notes)
        draft = fitting.with_free_title(draft, _titles(target), notes)
        found = target.add(draft)
    if draft.origin and draft.origin.file != file:
        notes.append(f"The scenario in {draft.origin.file} stays as it was.")
    if target.text != before:
        check_everywhere(before, target.text, found[1].line, draft, project.runner, project.language)
    return target.text, opened(target.feature, *found)


def _edit(target: FeatureFile, draft: Draft, notes: list[str]) -> tuple[Draft, Found]:
    assert draft.origin
    file, saved = draft.origin.file, draft.origin.saved
    found = target.find(saved, draft.origin.line)
    if found is None:
        raise fitting.changed_meanwhile(f"The scenario “{saved.title}” in {file}")
    rule, current = found[0], draft_of(target.feature, *found)
    draft = fitting.merged(draft, saved, current, file, notes)
    if draft.title != saved.title:
        draft = fitting.with_free_title(draft, _titles(target), notes)
    is_alone = rule is not None and len(rule.scenarios) == 1
    is_renaming = is_alone and draft.rule is not None and target.rule_named(draft.rule) is None
    move = draft.rule != current.rule and not is_renaming
    if move:
        place = target.surroundings(draft.rule)
        place = place.changed(**{name: getattr(draft, name) for name in fitting.FEATURE_PARTS})
        draft = fitting.as_newcomer(draft, place, file, notes)
    return draft, target.update(found, draft, move=move)


def _titles(target: FeatureFile) -> set[str]:
    return {scenario.name for _, scenario in target.feature.all_scenarios()}
