from textwrap import dedent

import pytest

from bddassist.cli.main import main
from bddassist.scenarios.example import copy_example
from bddassist.workspace import Workspace

STEPS = """
from behave import given, step, then, when

@step("the door is {state}")
@given("the lamp is lit")
@given("a guest called {name}")
@step("the user is logged in")
@when('I knock {count:d} times')
@when('I tap {count:d} times')
@when("I turn the handle")
@then("the bell rings")
@then("the bell does not ring")
@then("the user should be signed in")
@then("the user should not be signed in")
def anything(context, **values):
    pass
"""


@pytest.fixture
def house(tmp_path):
    """Makes a workspace of one feature file with these scenarios."""

    def make(scenarios, settings="", steps=STEPS):
        (tmp_path / "features" / "steps").mkdir(parents=True, exist_ok=True)
        (tmp_path / "features" / "steps" / "house.py").write_text(dedent(steps), "utf-8")
        (tmp_path / "features" / "house.feature").write_text(f"Feature: House\n{dedent(scenarios)}", "utf-8")
        (tmp_path / "bddassist.toml").write_text(dedent(settings), "utf-8")
        return Workspace(tmp_path)

    return make


@pytest.fixture(scope="package")
def racing(tmp_path_factory):
    """The example, for tests that change none of its files."""
    return Workspace(copy_example(tmp_path_factory.mktemp("coverage") / "racing é"))


@pytest.fixture
def own_racing(tmp_path):
    return Workspace(copy_example(tmp_path / "racing"))


@pytest.fixture
def command(capsys, monkeypatch):
    """Gives the exit status, standard output and standard error."""
    monkeypatch.setenv("BDDASSIST_LLM", "off")

    def run(workspace, name, *arguments):
        status = main([name, "--project", str(workspace.project.root), *map(str, arguments)])
        return status, *capsys.readouterr()

    return run
