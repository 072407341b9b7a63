import shutil
from pathlib import Path

import pytest

from bddassist.agent.conversation import Conversation
from bddassist.agent.guide import sentence
from bddassist.agent.terminal import event_lines
from bddassist.workspace import Workspace

BAKERY = Path(__file__).parent / "bakery"
SALE = ("Given the shop has 10 bagels in stock", 'When "Ada" buys 3 bagels', "Then the bill is 6 euros")


class Tester(Conversation):
    """A conversation, with short ways to talk and to look."""

    __test__ = False

    def say(self, *messages):
        """What the assistant answers to the last of them."""
        entries = [self.send(message) for message in messages][-1]
        return "\n".join(line for entry in entries for line in event_lines(entry.event))

    @property
    def steps(self):
        return [sentence(step) for step in self.draft.steps]


def features(root):
    return {path.name: path.read_text("utf-8") for path in root.rglob("*.feature")}


@pytest.fixture(scope="session")
def bakery_workspace(tmp_path_factory):
    return Workspace(shutil.copytree(BAKERY, tmp_path_factory.mktemp("projects") / "bakery"))


@pytest.fixture
def workspace(bakery_workspace):
    """One index serves all tests, and each finds the files as they were."""
    yield bakery_workspace
    root = bakery_workspace.project.root
    for path in [path for path in root.rglob("*") if path.is_file()]:
        original = BAKERY / path.relative_to(root)
        if not original.exists():
            path.unlink()
        elif original.read_bytes() != path.read_bytes():
            shutil.copyfile(original, path)
    bakery_workspace.refresh()


@pytest.fixture
def root(workspace):
    return workspace.project.root


@pytest.fixture
def chat(workspace):
    return Tester(workspace)


@pytest.fixture
def sale(chat):
    chat.say("\n".join(SALE), "yes")
    assert chat.steps == list(SALE)
    return chat
