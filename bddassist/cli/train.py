"""`bddassist train`: fine-tunes the encoder and the language model on this project."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bddassist.cli.loading import load_model
from bddassist.cli.notices import report_problems
from bddassist.cli.options import add_llm_option, positive
from bddassist.tuning.worker import require_the_extra
from bddassist.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add_llm_option(parser)
    parser.add_argument(
        "--reword-with", metavar="MODEL", help="another model to write the rewordings, named as for --llm"
    )
    parser.add_argument(
        "--steps", type=positive, metavar="N", help="have the model reword only the N most used steps"
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--only", choices=("encoder", "adapter"), help="train just this one")
    action.add_argument("--list", action="store_true", help="list this project's tuned models")
    action.add_argument("--reset", action="store_true", help="delete them, and go back to the shipped models")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(options: Namespace) -> int:
    workspace = Workspace(options.project)
    if options.reset:
        _print_files("deleted", workspace.tuned.reset(), options.json)
    elif options.list:
        _print_files("tuned", workspace.tuned.files(), options.json)
    else:
        _train(workspace, options)
    return 0


def _train(workspace: Workspace, options: Namespace) -> None:
    require_the_extra()
    from bddassist.tuning.run import tune

    report_problems(workspace.project)
    load = partial(load_model, explain_absence=True)
    model = None if options.only == "encoder" and options.reword_with else load(options.llm)
    reworder = load(options.reword_with) if options.reword_with else model
    results = {}
    for name, finding in tune(
        workspace, model, reworder=reworder, only=options.only, most_steps=options.steps
    ):
        results[name] = finding.data
        print(finding.words, end="\n\n", file=sys.stderr if options.json else sys.stdout, flush=True)
    if options.json:
        print(json.dumps(results, indent=2))
    elif workspace.tuned.files():
        print("To go back to the shipped models: bddassist train --reset")


def _print_files(label: str, files: Sequence[Path], as_json: bool) -> None:
    if as_json:
        print(json.dumps({label: [str(file) for file in files]}))
    else:
        print("\n".join(f"{label.title()}: {file}" for file in files) or "This project has no tuned models.")
