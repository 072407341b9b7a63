"""The tools. Importing a module registers those in it, so a new module needs one line here."""

from bddassist.agent.tools import (  # noqa: F401
    answering,
    correcting,
    describing,
    editing,
    filing,
    going_back,
    learning,
    proposing,
    questions,
    requesting,
    running,
    tables,
)
