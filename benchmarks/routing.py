"""How many messages reach the right tool: routing.py SET [--llm MODEL] [--sample N].

A set is a file in routing/. A line "[tool] situation" starts the messages that should reach that tool. After
"=>" stands the free text (title, file, tags, topic) that the tool must be given. With --llm the router is
switched off, and the language model's own choice is counted, among the tools that it is offered.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bddassist.agent import loop
from bddassist.agent.events import Call
from bddassist.agent.routing.router import route
from bddassist.agent.state import State
from bddassist.agent.store import Chat
from bddassist.agent.toolbox import TOOLS
from bddassist.agent.turn import Turn
from bddassist.llm.loader import ModelLoader
from bddassist.workspace import Workspace

BAKERY = Path(__file__).parents[1] / "tests" / "agent" / "bakery"
STEPS = ['Given the shop has 10 bagels in stock. When "Ada" buys 3 bagels. Then the bill is 6 euros', "yes"]
OUTLINE = ["When the dough bakes for <minutes> minutes. Then the bread is <state>", "yes"]
SITUATIONS = {
    "empty": [],
    "draft": STEPS,
    "card": [*STEPS, "then 7 bagels are left in stock"],
    "saving": [*STEPS, "save"],
    "outline": [*OUTLINE, "add an example with minutes 10 and state raw"],
}


@dataclass(frozen=True)
class Case:
    tool: str
    situation: str
    message: str
    text: str

    def is_met_by(self, call: Call) -> bool:
        # What the router cannot place is taken as a step, unless it is a question or a single word.
        is_step = call.tool == "not_understood" and " " in self.message and not self.message.endswith("?")
        return ("add_steps" if is_step else call.tool) == self.tool and (
            not self.text or self.text in call.arguments.values()
        )


def read_cases(file: Path) -> Iterator[Case]:
    tool = situation = ""
    for line in filter(None, file.read_text("utf-8").splitlines()):
        if line.startswith("["):
            tool, situation = line[1:].split("] ")
        elif not line.startswith("#"):
            message, _, text = line.partition(" => ")
            yield Case(tool, situation, message, text)


def situations(workspace: Workspace) -> dict[str, State]:
    states = {}
    for name, messages in SITUATIONS.items():
        turn = Turn(workspace, Chat(BAKERY))
        for message in messages:
            loop.respond(turn, message, None)
        states[name] = turn.state
    return states


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--llm", default="off")
    parser.add_argument("--sample", type=int)
    options = parser.parse_args()
    workspace, model = Workspace(BAKERY), ModelLoader(options.llm).wait()
    loop.SECONDS = 3600  # the choice is counted, however busy the machine
    states = situations(workspace)
    cases = [case for case in read_cases(options.set) if not model or TOOLS[case.tool].for_model]
    cases = random.Random(0).sample(cases, options.sample) if options.sample else cases
    right, seconds = [], []
    for case in cases:
        turn, start = Turn(workspace, Chat(BAKERY, states[case.situation])), time.perf_counter()
        if model:
            [call, *_] = loop.respond(turn, case.message, model, shortcuts=False) or [Call(tool="none")]
        else:
            call = route(turn, case.message).call
        seconds.append(time.perf_counter() - start)
        right.append(call.tool == case.tool if model else case.is_met_by(call))
        if not right[-1]:
            print(f"{case.message!r}: wanted {case.tool}, got {call.tool} {call.arguments}", flush=True)
    for kind in ("commands", "steps"):
        own = [
            ok
            for case, ok in zip(cases, right, strict=True)
            if (case.tool == "add_steps") == (kind == "steps")
        ]
        print(f"{kind}: {sum(own)} of {len(own)}")
    print(f"median {statistics.median(seconds):.3f} s a message")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BDDASSIST_DATA_DIR"] = folder
        main()
