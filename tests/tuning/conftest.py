import pytest

from bddassist.workspace import Workspace
from tests.tuning.theatre import write_theatre


@pytest.fixture
def theatre(tmp_path):
    return Workspace(write_theatre(tmp_path))
