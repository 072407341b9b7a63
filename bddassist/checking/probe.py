"""Loads a project's steps in its own runner and says what takes each line: probe.py QUESTION REPLY

The project's interpreter runs this file, so it imports nothing of ours and suits older Pythons.
behave's own dry run is of no use here: its JSON gives an undefined step the next step's match.
"""

from __future__ import annotations

import inspect
import json
import linecache
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def ask_behave(base: str, steps: list[str], features: list[str]) -> list[Any]:
    configuration = import_module("behave.configuration").Configuration([base])
    runner = import_module("behave.runner").Runner(configuration)
    runner.base_dir = configuration.base_dir = base
    sys.path.insert(1, base)
    runner.load_hooks()
    import_module("behave.runner_util").load_step_modules(steps)
    registry = import_module("behave.step_registry").registry
    parser = import_module("behave.parser")
    replies = []
    for file in features:
        try:
            feature = parser.parse_file(file, configuration.lang)
        except parser.ParserError:  # reading has reported it
            continue
        for scenario in feature.walk_scenarios():
            for step in scenario.all_steps:
                found = registry.find_step_definition(step)
                replies.append([file, step.line, step.name, *place(found and found.func)])
    return replies


class Collected:
    """A pytest plugin that looks the steps up instead of running the tests."""

    def __init__(self) -> None:
        self.replies: list[Any] = []

    def pytest_itemcollected(self, item: Any) -> None:
        library = import_module("pytest_bdd.scenario")
        test = getattr(item, "obj", None)
        template = registered(library, "scenario_wrapper_template_registry", test, "__scenario__")
        if template is None:
            return
        example = item.callspec.params.get("_pytest_bdd_example", {}) if hasattr(item, "callspec") else {}
        node = (
            item if "node" in inspect.signature(library.find_fixturedefs_for_step).parameters else item.nodeid
        )
        for step in template.render(example).steps:
            fixtures = list(library.find_fixturedefs_for_step(step, item.session._fixturemanager, node))
            fixtures.sort(key=lambda fixture: list(library.iterparentnodeids(fixture.baseid)))
            marker = fixtures[-1].func if fixtures else None
            context = registered(
                library, "step_function_context_registry", marker, "_pytest_bdd_step_context"
            )
            where = [template.feature.filename, step.line_number, step.name]
            self.replies.append([*where, *place(context and context.step_func)])


def registered(library: Any, registry: str, function: Any, attribute: str) -> Any:
    """pytest-bdd 9 keeps in registries what earlier versions kept on the function."""
    if function is None or not hasattr(library, registry):
        return getattr(function, attribute, None)
    return getattr(library, registry).get(function)


def ask_pytest(modules: list[str]) -> list[Any]:
    collected = Collected()
    options = ["--collect-only", "-qq", "-p", "no:cacheprovider", *modules]
    if import_module("pytest").main(options, plugins=[collected]) and not collected.replies:
        sys.exit(1)
    return collected.replies


def place(function: Any) -> tuple[str | None, str | None]:
    if function is None:
        return None, None
    function = inspect.unwrap(getattr(function, "coro_func", getattr(function, "func", function)))
    # A decorator without functools.wraps keeps the function that it decorates in a closure or an object.
    for _ in range(10):
        function = next(filter(is_decorated, enclosed_by(function)), function)
    code = getattr(function, "__code__", None) or type(function).__call__.__code__
    return os.path.abspath(code.co_filename), code.co_name  # noqa: PTH100 - links are to stay as they are


def enclosed_by(function: Any) -> list[Any]:
    if inspect.ismethod(function) and not is_decorated(function.__func__):
        return list(getattr(function.__self__, "__dict__", {}).values())
    if not inspect.isfunction(function) or is_decorated(function):
        return []
    try:
        return [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # a name that was never bound
        return []


def is_decorated(value: Any) -> bool:
    code = value.__code__ if inspect.isfunction(value) else None
    return code is not None and linecache.getline(code.co_filename, code.co_firstlineno).lstrip()[:1] == "@"


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())  # as under `python -m`
    sys.path.append(str(Path.cwd() / "src"))
    question, reply = json.loads(Path(sys.argv[1]).read_text("utf-8")), Path(sys.argv[2])
    answers = ask_pytest(**question) if "modules" in question else ask_behave(**question)
    reply.write_text(json.dumps(answers), "utf-8")
