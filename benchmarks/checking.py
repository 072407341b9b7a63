"""Times `bddassist check` as a whole process, and reading again after an edit: checking.py [FOLDER...]

With no folder it generates a behave project of 3,000 definitions and 30,000 lines, times --scale.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from step_index.project import read_project

VERBS = ["opens", "closes", "checks", "loads", "sends", "counts", "moves", "marks", "weighs", "prints"]
TEMPLATES = [
    ('the clerk {verb} the {noun} called "{{name}}"', 'the clerk {verb} the {noun} called "n{value}"'),
    ("{{count:d}} people see that he {verb} the {noun}", "{value} people see that he {verb} the {noun}"),
    (
        "the robot {verb} the {noun} at {{place}} in {{days:d}} days",
        "the robot {verb} the {noun} at dock in {value} days",
    ),
]
DEFINITIONS_A_FILE, LINES_A_SCENARIO, SCENARIOS_A_FILE, UNDEFINED_SHARE = 50, 5, 20, 0.01


def generate(root: Path, definitions: int) -> None:
    chance = random.Random(1)
    (root / "features/steps").mkdir(parents=True)
    steps = []
    for number in range(definitions):
        words = {"verb": VERBS[number % len(VERBS)], "noun": f"crate{number // len(VERBS)}"}
        steps.append((chance.choice(["given", "when", "then"]), *chance.choice(TEMPLATES), words))
    for start in range(0, definitions, DEFINITIONS_A_FILE):
        code = [
            f"@{type}({pattern.format(**words)!r})\n"
            f"def step_{start + at}(context, **values):\n    context.seen = values\n"
            for at, (type, pattern, _, words) in enumerate(steps[start : start + DEFINITIONS_A_FILE])
        ]
        (root / f"features/steps/s{start}.py").write_text("from behave import *\n" + "\n".join(code), "utf-8")
    for number in range(definitions * 10 // LINES_A_SCENARIO // SCENARIOS_A_FILE):
        lines = [f"Feature: Number {number}"]
        for scenario in range(SCENARIOS_A_FILE):
            lines.append(f"  Scenario: Number {scenario}")
            for type, _, text, words in chance.sample(steps, LINES_A_SCENARIO):
                slip = "oh " * (chance.random() < UNDEFINED_SHARE)
                lines.append(f"    {type.title()} {slip}{text.format(**words, value=chance.randrange(1000))}")
        (root / f"features/f{number}.feature").write_text("\n".join(lines), "utf-8")


def time_process(root: Path, runs: int, *command: str) -> str:
    seconds, busy, memory = [], [], 0
    for _ in range(runs):
        started, before = time.perf_counter(), sum(os.times()[2:4])
        silent = subprocess.DEVNULL
        process = psutil.Popen([sys.executable, "-B", "-m", *command], cwd=root, stdout=silent, stderr=silent)
        while process.poll() is None:
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.01)
        seconds.append(time.perf_counter() - started)
        busy.append(sum(os.times()[2:4]) - before)
    return (
        f"{statistics.median(seconds):.2f} s ({statistics.median(busy):.2f} s of CPU), {memory / 1e6:.0f} MB"
    )


def time_edits(root: Path) -> None:
    project = read_project(root)
    for file in (None, "features/f0.feature", "features/steps/s0.py"):
        if file:
            with (root / file).open("a", encoding="utf-8") as stream:
                stream.write("\n# edited\n")
        started = time.process_time()
        project = project.refreshed()
        print(
            f"  current again after editing {file or 'nothing'}: {time.process_time() - started:.3f} s of CPU"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for folder in options.folders:
        print(f"{folder.name}: check {time_process(folder, options.runs, 'bddassist', 'check')}")
    if not options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            root, definitions = Path(scratch), 3000 * options.scale
            generate(root, definitions)
            print(
                f"{definitions:,} definitions: check {time_process(root, options.runs, 'bddassist', 'check')}"
            )
            time_edits(root)


if __name__ == "__main__":
    main()
