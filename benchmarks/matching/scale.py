"""Times `bddassist match --json` on a behave project of 3,000 definitions from the invented libraries."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import quantiles

import psutil

from models.recipe.libraries import read_libraries

DEFINITIONS, REQUESTS = 3000, 300


def write_project(root):
    """Returns the requests for its steps."""
    steps, lines, requests = {}, [], []
    for library in read_libraries():
        for place, entry in enumerate(library.entries):
            definition, type = entry.definition, entry.definition.written_as
            if len(steps) < DEFINITIONS and type and definition.pattern.syntax != "cucumber":
                matcher = "re" if definition.pattern.syntax == "regex" else "parse"
                source = definition.pattern.source.strip("^$")
                steps[source] = (
                    f"use_step_matcher({matcher!r})\n@{type}({source!r})\ndef step(*_, **__): pass\n"
                )
                lines += [f"Scenario: s\n  {type.title()} {usage.text}\n" for usage in entry.usages]
                requests += [
                    {"text": e.read()[0], "type": type} for e in library.examples if e.target == place
                ]
    (root / "features/steps").mkdir(parents=True)
    (root / "features/steps/all.py").write_text("from behave import *\n" + "".join(steps.values()), "utf-8")
    (root / "features/all.feature").write_text("Feature: All\n" + "".join(lines), "utf-8")
    return requests


def main():
    with tempfile.TemporaryDirectory() as root:
        requests = Random(1).sample(write_project(Path(root)), REQUESTS + 1)
        command = [sys.executable, "-m", "bddassist", "match", "--json", "--llm", "off", "--project", root]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as product:
            seconds = []
            for request in requests:
                start = time.perf_counter()
                print(json.dumps(request), file=product.stdin, flush=True)
                product.stdout.readline()
                seconds.append(time.perf_counter() - start)
            memory = psutil.Process(product.pid).memory_info().rss
    cuts = quantiles(seconds[1:], n=20)
    print(f"first answer {seconds[0]:.1f} s; memory {memory / 1e6:.0f} MB")
    print(f"median {1000 * cuts[9]:.0f} ms; 95th percentile {1000 * cuts[18]:.0f} ms")


if __name__ == "__main__":
    main()
