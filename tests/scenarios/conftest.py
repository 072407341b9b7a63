import pytest

from bddassist.scenarios.example import copy_example
from step_index.project import read_project


@pytest.fixture
def racing(tmp_path):
    return read_project(copy_example(tmp_path / "racing"))


@pytest.fixture(autouse=True)
def only_the_plugins_that_matter(monkeypatch):
    """The others in our environment take seconds to import."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_bdd.plugin")
