import pytest

from bddassist.scenarios.example import copy_example
from step_index.project import read_project


@pytest.fixture
def racing(tmp_path):
    return read_project(copy_example(tmp_path / "racing"))
