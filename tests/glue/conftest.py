import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from bddassist.scenarios.example import copy_example


@pytest.fixture
def make(tmp_path):
    """Writes a project, and gives its folder."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(textwrap.dedent(text).lstrip("\n").encode())
        return tmp_path

    return make


@pytest.fixture
def bakery(tmp_path):
    return Path(shutil.copytree(Path(__file__).parents[1] / "agent" / "bakery", tmp_path / "bakery"))


@pytest.fixture
def racing(tmp_path):
    return copy_example(tmp_path / "racing")


@pytest.fixture
def runner():
    """The real behave or pytest, in a folder."""

    def run(folder, *command):
        command = [sys.executable, "-B", "-m", *command]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")

    return run
