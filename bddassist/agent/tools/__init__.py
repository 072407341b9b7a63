"""The tools. Importing a module registers those in it, so a new module needs one line here."""

from bddassist.agent.tools import (  # noqa: F401
    answering,
    correcting,
    coverage,
    describing,
    editing,
    filing,
    going_back,
    helping,
    learning,
    proposing,
    questions,
    replacing,
    requesting,
    running,
    tables,
)
