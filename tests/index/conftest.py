import textwrap

import pytest

collect_ignore = ["cases"]


@pytest.fixture(autouse=True)
def quick_pytest(monkeypatch):
    """The other plugins of this environment take seconds to load into each dry run."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_bdd.plugin")


@pytest.fixture
def write(tmp_path):
    """Writes files into a new project and gives its folder."""

    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return tmp_path

    return write_files


@pytest.fixture
def feature():
    return lambda *steps: "Feature: F\n  Scenario: S\n" + "".join(f"    {step}\n" for step in steps)
