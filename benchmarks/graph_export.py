"""Checks each project's export: every scenario with a When is a path, and GraphWalker covers every edge.

python -m benchmarks.graph_export [PROJECT ...]      (default: the example; needs Java)
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from bddassist.scenarios.example import EXAMPLE
from step_index.features import runs
from step_index.project import read_project
from tests.coverage.graphwalker import is_path, walk


def check(root):
    command = [sys.executable, "-m", "bddassist", "graph", "--written", "--project", root]
    export = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    [model] = export["models"]
    names = {edge["id"]: edge["name"] for edge in model["edges"]}
    paths = {
        (each["file"], each["line"], each.get("row")): each["edges"]
        for each in model["properties"]["scenarios"]
    }
    traced = []
    for feature in read_project(root).features:
        for run in runs(feature):
            if whens := sum(step.type == "when" for step in run.background + run.steps):
                path = paths[feature.file, run.scenario.line, run.row and run.row.line]
                actions = sum(names[id] not in ("e_check", "e_setUp") for id in path)
                traced.append(is_path(model, path) and actions == whens)
    # To name the ids that it visits, GraphWalker prints all their properties at every step.
    for element in (*model["vertices"], *model["edges"]):
        del element["properties"]
    start = time.perf_counter()
    visited = walk(export, time_limit=1800)
    seconds = time.perf_counter() - start
    covered = len(names.keys() & visited)
    figures = "{scenarios:5} {states:6} {edges:5} {ssrr:5.2f} {err:5.2f} {mc:5.0%}".format(
        **model["properties"]["figures"]
    )
    checks = f"{sum(traced):6}/{len(traced):<5} {covered:5}/{len(names):<5} {len(visited):8} {seconds:7.0f}"
    print(f"{root.name:12}{figures} {checks}", flush=True)
    return all(traced) and covered == len(names)


if __name__ == "__main__":
    print("        scenarios states edges  SSRR   ERR    MC     paths     covered      steps seconds")
    passed = [check(Path(root)) for root in sys.argv[1:] or [EXAMPLE]]
    sys.exit(not all(passed))
