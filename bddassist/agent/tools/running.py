"""Running, and asking why it failed."""

from bddassist.agent.operations import runs
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn


@tool()
def run(turn: Turn) -> None:
    """Run the current scenario to see whether it passes."""
    runs.run(turn)


@tool(for_model=False)
def run_all(turn: Turn) -> None:
    runs.run_all(turn)


@tool(looks_up=True)
def explain_failure(turn: Turn) -> None:
    """Explain why the last run failed."""
    runs.explain_failure(turn)
