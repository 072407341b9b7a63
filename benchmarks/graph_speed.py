"""Times the graph and the gaps, each as a new process with nothing cached, on a made-up project.

python benchmarks/graph_speed.py [SCENARIOS] [--keep FOLDER]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

PER_FEATURE = 25
THINGS = [
    f"{kind} {thing}"
    for kind, thing in product(
        (
            "draft",
            "shared",
            "yearly",
            "foreign",
            "urgent",
            "archived",
            "sample",
            "internal",
            "joint",
            "local",
        ),
        ("invoice", "order", "parcel", "ticket", "report", "contract", "booking", "refund", "quote", "claim"),
    )
]
STEPS = {
    "given": ("the {} is {{state}}", "a {} worth {{n:d}} euros", 'a {} owned by "{{who}}"'),
    "when": (
        "I send the {} to desk {{n:d}}",
        'I assign the {} to "{{who}}"',
        "I cancel the {}",
        "I copy the {}",
    ),
    "then": ("the {} should be {{state}}", "the {} has {{n:d}} notes", "the {} is not listed"),
}


def write_project(root, scenarios):
    """1,000 definitions. A feature is mostly about one thing, and a scenario has three to six steps."""
    chance = random.Random(0)
    (root / "features" / "steps").mkdir(parents=True)
    patterns = [(type, each.format(thing)) for thing in THINGS for type in STEPS for each in STEPS[type]]
    code = "".join(
        f"@{type}({text!r})\ndef step_{n}(context, **values):\n    pass\n"
        for n, (type, text) in enumerate(patterns)
    )
    (root / "features" / "steps" / "office.py").write_text(f"from behave import *\n{code}", "utf-8")

    def line(type, thing):
        pattern = chance.choice(STEPS[type]).format(thing if chance.random() < 0.9 else chance.choice(THINGS))
        state = chance.choice(("open", "paid", "late", "approved"))
        text = pattern.format(state=state, n=chance.randrange(999), who=chance.choice("ABCDE"))
        return f"    {type.title()} {text}\n"

    for number in range(0, scenarios, PER_FEATURE):
        thing = THINGS[number // PER_FEATURE % len(THINGS)]
        text = f"Feature: {thing.title()} {number // PER_FEATURE + 1}\n"
        for case in range(min(PER_FEATURE, scenarios - number)):
            text += f"\n  Scenario: Case {number + case}\n"
            text += "".join(line(type, thing) for type in STEPS for _ in range(chance.randint(1, 2)))
        (root / "features" / f"part_{number:05}.feature").write_text(text, "utf-8")


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="?", type=int, default=5000)
    parser.add_argument("--keep", type=Path, default=scratch / "project", help="where to write the project")
    options = parser.parse_args()
    write_project(options.keep, options.scenarios)
    for number, command in enumerate((["graph"], ["graph", "--mermaid"], ["gaps", "--llm", "off", "--json"])):
        folders = dict.fromkeys(("BDDASSIST_DATA_DIR", "BDDASSIST_CACHE_DIR"), str(scratch / str(number)))
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "bddassist", *command, "--project", options.keep],
            env=os.environ | folders,
            capture_output=True,
            check=True,
            encoding="utf-8",
        )
        print(f"{' '.join(command):22}{time.perf_counter() - start:5.1f} s  {done.stderr.splitlines()[-1]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
