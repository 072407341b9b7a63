"""Running, and asking why it failed."""

from bddassist.agent.operations import runs
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn


@tool(
    """run | run it | run this | run the scenario | run the test | run it again | rerun | rerun the scenario
    run my draft | execute it | execute the scenario | test it | test this scenario | try it | try it out
    try again | give it a go | give it a run | give it a try | take it for a spin | launch the test
    play the scenario | fire it off | kick off the test | does it pass? | does it work? | will this pass?
    see if it passes | check whether it works | let's see if it works | is it green? | check it
    verify the scenario | start the run | do a test run | run it with behave | let's run this one
    give it a whirl | give it a shot | give it a spin | run that | run the draft | run what we have
    try the scenario | try running it | test that | test it out | execute | execute the test | go run it
    let's test it | check if it passes | is it passing? | would that pass? | see whether it holds
    put it to the test | trigger a run | run it once more | run again | run it now"""
)
def run(turn: Turn) -> None:
    """Run the current scenario to see whether it passes."""
    runs.run(turn)


@tool(
    """run all scenarios | run everything | run all the tests | run the whole suite | execute every scenario
    run them all | run the entire test suite | test the whole project | do all the scenarios pass?
    run all features | full test run""",
    for_model=False,
)
def run_all(turn: Turn) -> None:
    runs.run_all(turn)


@tool(
    """why did it fail? | why did that fail? | why? | what went wrong? | what happened? | why is it red?
    what failed? | why didn't it pass? | why doesn't it work? | explain the failure | explain the error
    what does that error mean? | what's the problem? | what's wrong with it? | which step failed?
    where did it break? | what caused the failure? | tell me why the test failed | how come it failed?
    I don't understand the failure | show me the error | what broke? | what was the result?
    how did the run go? | did it pass? | reason for the failure | why is the scenario failing?
    how do I fix it? | how can I make it pass? | what should I do about the failure? | is that a bug?""",
    looks_up=True,
)
def explain_failure(turn: Turn) -> None:
    """Explain why the last run failed."""
    runs.explain_failure(turn)
