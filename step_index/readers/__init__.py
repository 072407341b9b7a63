"""One reader for each runner. Each module has `is_used(files)` and `read(files, settings, environment)`."""

from importlib import import_module
from typing import Protocol, cast, get_args

from step_index.configuration import Settings
from step_index.environment import Environment
from step_index.files import Files
from step_index.model import Runner
from step_index.suite import Reading


class Reader(Protocol):
    def is_used(self, files: Files) -> bool: ...

    def read(self, files: Files, settings: Settings, environment: Environment) -> Reading: ...


def read_suites(files: Files, settings: Settings, environment: Environment) -> tuple[Runner, Reading]:
    """Where several runners leave traces, the one with the most to run is the project's."""
    runners: list[Runner] = [settings.runner] if settings.runner else []
    runners = (
        runners or [runner for runner in get_args(Runner) if _reader(runner).is_used(files)] or ["behave"]
    )
    common = dict(files.problems)
    readings = []
    for runner in runners:
        files.problems = dict(common)
        readings.append((runner, _reader(runner).read(files, settings, environment), files.problems))
    runner, reading, files.problems = max(readings, key=lambda entry: _weight(entry[1]))
    return runner, reading


def _reader(runner: Runner) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{runner.replace('-', '_')}"))


def _weight(reading: Reading) -> tuple[int, int]:
    running = [suite for suite in reading.suites if suite.features and suite.runs]
    return (
        len({definition.id for suite in running for definition in suite.definitions}),
        sum(len(suite.definitions) + len(suite.features) for suite in reading.suites),
    )
