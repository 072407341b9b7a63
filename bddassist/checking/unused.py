"""Definitions that nothing uses. People delete what is listed, so a doubtful one is left out."""

import re
from collections.abc import Iterator

from step_index.model import STEP_TYPES, Definition
from step_index.project import Project

_STEP = re.compile(r"""(?:^|["'\s]|\\n)(?:given|when|then|and|but|\*) +(.+)""", re.IGNORECASE)
_BLANK = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sd]|<\w+>")


def unused_definitions(project: Project) -> tuple[Definition, ...]:
    """None in a project without features: that is a library, and its features are elsewhere."""
    if not project.features:
        return ()
    used = {d for line in project.lines for d in (line.binding.definition, *line.binding.rivals)}
    idle = [d for d in project.definitions if d not in used and d.certain and not d.installed]
    texts = {text for source in _unparsed(project) for text in _possible_steps(source)} if idle else ()
    mentioned = {project.bind(type, text).definition for text in texts for type in STEP_TYPES}
    return tuple(definition for definition in idle if definition not in mentioned)


def _unparsed(project: Project) -> Iterator[str]:
    """Texts that hold steps unseen: features that could not be read, and code that calls execute_steps."""
    troubled = {problem.file for problem in project.problems if problem.file.endswith(".feature")}
    yield from map(project.source, troubled - {feature.file for feature in project.features})
    if project.runner == "behave":
        hooks = [str(suite.base_folder / "environment.py") for suite in project.suites if suite.base_folder]
        sources = map(project.source, {*hooks, *(definition.file for definition in project.definitions)})
        yield from (source for source in sources if "execute_steps" in source)


def _possible_steps(source: str) -> Iterator[str]:
    """Each ends wherever a string might, and has 1 for whatever is filled in."""
    for text in _STEP.findall(source):
        for end in re.finditer(r"""["']|\\n|\s*$""", text[:1000]):
            yield _BLANK.sub("1", text[: end.start()]).replace('\\"', '"')
