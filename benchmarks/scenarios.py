"""Saving and suggesting on real projects, which are only read: scenarios.py FOLDER...

Every scenario is opened and saved unchanged, which must give the same bytes, and saved with one more step,
which must only add that line. Each step is also hidden in turn, to see whether it is suggested from the
other scenarios.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from bddassist.scenarios.parts import Step
from bddassist.scenarios.saved import open_scenario, saved_scenarios
from bddassist.scenarios.saving import plan_save
from bddassist.scenarios.suggestions import continuations, stories
from step_index.errors import UserError
from step_index.project import Project, read_project

MOST_HIDDEN_STEPS = 200


def saving(project: Project) -> tuple[str, bool]:
    scenarios = saved_scenarios(project)
    same = one_line = 0
    seconds = []
    for each in scenarios:
        try:
            draft = open_scenario(project, each.file, each.line)
            same += not plan_save(project, draft).change.edits
            started = time.perf_counter()
            plan = plan_save(project, draft.add_step(Step(type="then", text="one more thing holds")))
            seconds.append(time.perf_counter() - started)
            changed = [line for line in plan.change.edits[0].diff.splitlines()[2:] if line[0] in "+-"]
            one_line += len(changed) == 1 and changed[0].startswith("+")
        except UserError as error:
            print(f"{each.file}:{each.line}: {error}", file=sys.stderr)
    figures = f"{len(scenarios)} scenarios, {same} the same bytes, {one_line} one line added"
    return f"{figures} in {statistics.median(seconds or [0]) * 1000:.0f} ms", same == len(scenarios)


def suggesting(project: Project) -> str:
    known = list(stories(project))
    places = [(number, index) for number, story in enumerate(known) for index in range(1, len(story))]
    places = places[:: len(places) // MOST_HIDDEN_STEPS + 1]
    found = 0
    for number, index in places:
        offered = continuations(known[:number] + known[number + 1 :], known[number][:index], limit=3)
        found += known[number][index].definition in [step.definition for step in offered]
    return f"next step among three: {found} of {len(places)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    all_same = True
    for folder in parser.parse_args().folders:
        project = read_project(folder)
        figures, same = saving(project)
        print(f"{folder.name}: {figures}; {suggesting(project)}", flush=True)
        all_same &= same
    return int(not all_same)


if __name__ == "__main__":
    sys.exit(main())
