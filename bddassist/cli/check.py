"""`bddassist check`: undefined, ambiguous, unused and near-duplicate steps."""

import argparse
import json

from bddassist.checking.output import as_data, as_text
from bddassist.checking.report import Answers, check
from bddassist.cli.notices import printable, report_interpreter
from bddassist.workspace import Workspace
from step_index.errors import UserError
from step_index.project import Project, collection_paused

TIME_LIMIT = 120


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print every step and finding as JSON")
    parser.add_argument(
        "--strict",
        action="store_true",
        help="also fail on unknown steps, unused or duplicate definitions and notes",
    )
    parser.add_argument(
        "--duplicates", action="store_true", help="look for near-duplicates by meaning too (loads a model)"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="ask the runner itself; this imports the project's code"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT,
        metavar="SECONDS",
        help="for the dry run (default: %(default)s)",
    )


@collection_paused()
def run(options: argparse.Namespace) -> int:
    workspace = Workspace(options.project)
    project = workspace.project
    answers, failure = None, None
    try:
        answers = _ask_the_runner(project, options.time_limit) if options.dry_run else None
    except UserError as error:
        failure = error  # what reading found is shown first: it often names the cause
    report = check(project, encode=workspace.encoder.encode if options.duplicates else None, answers=answers)
    print(json.dumps(as_data(project, report)) if options.json else printable(as_text(project, report)))
    if failure:
        raise failure
    return 0 if report.passes(strict=options.strict) else 1


def _ask_the_runner(project: Project, time_limit: float) -> Answers:
    from bddassist.checking.dry_run import dry_run

    report_interpreter(project)
    return dry_run(project, time_limit)
