"""`bddassist stub`: a pending step for every undefined line."""

import json
from argparse import ArgumentParser, Namespace

from bddassist.cli.notices import printable, report_problems, tell
from bddassist.glue.homes import limits
from bddassist.glue.queue import undefined_steps
from bddassist.glue.stubs import plan_stubs
from step_index.project import read_project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="write the stubs, instead of only showing them")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(options: Namespace) -> int:
    project = read_project(options.project)
    report_problems(project)
    tell("\n".join(limits(project)))
    plan = plan_stubs(project, undefined_steps(project))
    change = plan.revision.change
    if options.write:
        change.apply(project.root)
    if options.json:
        stubs = [
            {
                "step": missing.title,
                "pattern": missing.stub.pattern.source,
                "file": missing.stub.file,
                "line": missing.stub.line,
                "lines": missing.step.lines,
            }
            for missing in plan.stubs
            if missing.stub
        ]
        refused = [{"step": missing.title, "reason": str(error)} for missing, error in plan.refused]
        print(json.dumps({"stubs": stubs, "refused": refused, "diff": change.diff, "written": options.write}))
    else:
        print(printable(change.diff), end="")
        for _, error in plan.refused:
            tell(str(error))
        count = f"{len(plan.stubs)} stub{'s' * (len(plan.stubs) != 1)}"
        if plan.stubs:
            tell(f"Wrote {count}." if options.write else f"Add --write to write {count}.")
        elif not plan.refused:
            tell("No line is undefined.")
    return int(bool(plan.refused or (plan.stubs and not options.write)))
