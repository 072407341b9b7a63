"""Runs a set of requests in this process, and marks the answers with the set's own scorer."""

import json
import sys
import time
from argparse import ArgumentParser
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from bddassist.matching.protocol import reply_to
from bddassist.workspace import Workspace

FIGURES = ("right", "top1", "top5", "silent_wrong", "ready_right", "says_missing", "false_missing")


def arguments(description):
    parser = ArgumentParser(description=description)
    parser.add_argument("set", type=Path, help="the folder with projects.json, requests/ and score.py")
    parser.add_argument("checkouts", type=Path)
    return parser


@dataclass(frozen=True)
class Case:
    fields: dict
    workspace: Workspace
    definitions: list  # as the scorer knows them

    @property
    def text(self):
        return self.fields["request"]

    @property
    def type(self):
        return self.fields["type"]

    def marks(self, match):
        return import_module("score").judge(self.fields, reply_to(match), self.definitions)


def read_cases(folder, checkouts):
    sys.path.append(str(folder))
    cases = []
    for project in json.loads((folder / "projects.json").read_text("utf-8")):
        root = checkouts / project["name"]
        workspace, definitions = Workspace(root), import_module("oracle").definitions(root, project)
        lines = (folder / "requests" / f"{project['name']}.jsonl").read_text("utf-8").splitlines()
        cases += [Case(json.loads(line), workspace, definitions) for line in lines]
    return cases


def score(cases, answer):
    """The scorer's figures for `answer`, a function from a case to its match."""
    marks, seconds = [], []
    for case in cases:
        start = time.perf_counter()
        match = answer(case)
        seconds.append(time.perf_counter() - start)
        marks.append(case.marks(match))
    return import_module("score").summary(marks, seconds)


def print_heading():
    print("| | " + " | ".join(FIGURES) + " |\n" + "|---" * (len(FIGURES) + 1) + "|")


def print_row(name, figures):
    print(f"| {name} | " + " | ".join(f"{figures[figure]:.1f}" for figure in FIGURES) + " |", flush=True)
