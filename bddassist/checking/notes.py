"""What stops no run, but is seldom meant."""

from collections.abc import Iterator

from step_index.errors import Problem
from step_index.features import keywords
from step_index.model import STEP_TYPES
from step_index.pins import pin_of
from step_index.project import Project
from step_index.readers.behave import STRICT_SINCE

_IDLE_FEATURE = {
    "behave": ("This feature lies outside the paths that are set for the project.", "Add it to them."),
    "pytest-bdd": (
        "No test module runs this feature.",
        "Name it in scenarios(), in a module that pytest collects.",
    ),
}


def notes(project: Project) -> Iterator[Problem]:
    for find in (_no_definitions, _other_behave, _lost_steps, _idle_scenarios, _unloaded_files):
        yield from find(project)


def _lost_steps(project: Project) -> Iterator[Problem]:
    """The parsers take a first step with a misspelt keyword for a description."""
    for feature in project.features:
        for block in feature.blocks():
            for text in block.description.splitlines():
                word, _, rest = text.partition(" ")
                if _is_a_slip(word, feature.language) and any(
                    project.bind(type, rest, feature.file).definition for type in STEP_TYPES
                ):
                    lines = [line.strip() for line in project.source(feature.file).split("\n")[block.line :]]
                    line = block.line + (lines.index(text) + 1 if text in lines else 0)
                    cause = f"“{text}” is read as a description, so it never runs."
                    yield Problem(feature.file, line, cause, "If it is a step, correct its first word.")


def _is_a_slip(word: str, language: str) -> bool:
    from rapidfuzz.distance import OSA

    meant = (keyword.strip().casefold() for type in STEP_TYPES for keyword in keywords(language, type))
    return any(OSA.distance(word.casefold(), keyword) <= 1 for keyword in meant)


def _no_definitions(project: Project) -> Iterator[Problem]:
    if not project.definitions:
        cause = "No step definitions for behave, pytest-bdd or Cucumber-JVM were found."
        yield Problem(".", None, cause, "If there are some, name the runner and steps in bddassist.toml.")


def _other_behave(project: Project) -> Iterator[Problem]:
    is_strict = project.runner == "behave" and not project.suite().drops_colons
    if is_strict and any(line.binding.status == "undefined" for line in project.lines):
        pin = pin_of(project.files, "behave")
        if pin and pin.is_before(STRICT_SINCE):
            cause = (
                "This asks for an older behave, which ignores capitals and a colon before a table. "
                "The one that was found does not."
            )
            remedy = "Activate the project's environment, or name its interpreter in bddassist.toml."
            yield Problem(project.files.name(pin.file), None, cause, remedy)


def _idle_scenarios(project: Project) -> Iterator[Problem]:
    running = {line.file for line in project.lines if line.runs}
    idle = {(line.file, line.scenario) for line in project.lines if not line.runs}
    for feature in project.features:
        for _, scenario in feature.all_scenarios():
            if (feature.file, scenario.name) not in idle:
                continue
            if feature.file not in running:
                yield Problem(feature.file, None, *_IDLE_FEATURE[project.runner])
                break
            namesakes = [other for _, other in feature.all_scenarios() if other.name == scenario.name]
            if scenario is not namesakes[-1]:
                cause = "pytest-bdd drops this scenario, since a later one has the same title."
                yield Problem(feature.file, scenario.line, cause, "Give it a title of its own.")
            elif len(namesakes) == 1:
                remedy = "Bind it with @scenario, or the whole feature with scenarios()."
                yield Problem(feature.file, scenario.line, "No test module runs this scenario.", remedy)


def _unloaded_files(project: Project) -> Iterator[Problem]:
    remedy = {
        "behave": "Import it from a file in the steps folder.",
        "pytest-bdd": "List it in pytest_plugins, or import * from it.",
        "cucumber-jvm": "Add its package to the runner's glue, and make the class and its methods public.",
    }[project.runner]
    for file in dict.fromkeys(definition.file for definition in project.unloaded):
        yield Problem(
            file,
            None,
            f"Some steps here are of no use to any feature, since {project.runner} does not load them.",
            remedy,
        )
