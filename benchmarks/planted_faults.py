"""Five faults that the example's suite misses, chosen before any proposal on the example was looked at.

    python benchmarks/planted_faults.py [--llm MODEL] [--history] [--mutants]

A proposal leads to a fault when, after its Givens and Whens, an implemented Then step can tell the sound game
from the faulty one. It catches the fault outright when its suggested outcome, unedited, does.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mutants import GAME, faulty_copy, mutants, record_regressions

from bddassist.coverage.survey import survey
from bddassist.llm.loader import ModelLoader
from bddassist.scenarios.example import copy_example
from bddassist.workspace import Workspace

TOP = 20
TIME_LIMIT = 20  # some mutants never stop
# What is wrong: the file, its sound code, and the faulty code.
FAULTS = {
    "rain tyres slide in the wet like slicks": ("track.py", '"rain": 0.7}', '"rain": 0.35}'),
    "selling an upgrade refunds its full price": ("garage.py", "-price // 2", "-price"),
    "the engine starts on an empty tank": (
        "car.py",
        "self.fuel > 0 and not self.wrecked",
        "not self.wrecked",
    ),
    "damage costs no power": ("car.py", " * (1 - self.damage / 2)", ""),
    "second place pays no prize": ("race.py", "(1000, 500, 250)", "(1000, 0, 250)"),
}
# Added to the copy's hooks: notes what the Then steps can read, as precisely as they read it.
OBSERVER = """

def after_scenario(context, scenario):
    import json

    car, race, garage = context.car, context.race, context.garage
    seen = [round(car.speed * 3.6), round(car.clock, 1), round(car.distance), round(car.braking_distance)]
    seen += [car.wrecked, car.damage == 0, car.engine_on, round(car.fuel * 2), round(car.fuel_used, 1)]
    seen += [round(car.power / 1000), garage.credits, garage.refusal, garage.colour]
    seen += [[round(lap, 1) for lap in race.lap_times], race.standings, race.retired, race.prize]
    with open(Path(__file__).parent.parent / "seen.jsonl", "a") as file:
        print(json.dumps([Path(scenario.filename).stem, scenario.status == "passed", seen]), file=file)
"""


def planted(fault):
    name, sound, faulty = FAULTS[fault]
    code = (GAME / name).read_text("utf-8")
    assert code.count(sound) == 1, f"The example has changed: {fault}"
    return name, code.replace(sound, faulty)


def observed(root, proposals):
    """For each proposal, whether it passed and what it left to be seen. None if the suite itself fails."""
    with (root / "features" / "environment.py").open("a", encoding="utf-8") as hooks:
        hooks.write(OBSERVER)
    for proposal in proposals:
        (root / "features" / f"zz_{proposal.id}.feature").write_text(proposal.gherkin, "utf-8")
    try:
        subprocess.run([sys.executable, "-m", "behave"], cwd=root, capture_output=True, timeout=TIME_LIMIT)
        rows = list(map(json.loads, (root / "seen.jsonl").read_text("utf-8").splitlines()))
    except (subprocess.TimeoutExpired, FileNotFoundError):
        return None
    suite = [passed for name, passed, _ in rows if not name.startswith("zz_")]
    seen = {name: (passed, seen) for name, passed, seen in rows}
    return [seen.get(f"zz_{each.id}", (False, None)) for each in proposals] if suite and all(suite) else None


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llm", default="off")
    parser.add_argument("--history", action="store_true", help="first record three regressions")
    parser.add_argument("--mutants", action="store_true", help="take every mutant that the suite misses")
    options = parser.parse_args()
    workspace = Workspace(copy_example(scratch / "project"))
    if options.history:
        record_regressions(workspace.project.root)
    if model := ModelLoader(options.llm).wait():
        start = time.perf_counter()
        answers = list(survey(workspace).ask(workspace, model, 5))
        print(
            f"The model took {time.perf_counter() - start:.0f} s, less where its answers were cached.",
            flush=True,
        )
        print(f"The model gave {sum(map(bool, answers))} valid new proposals for {len(answers)} questions.")
    proposals = survey(workspace).proposals()
    sound = observed(copy_example(scratch / "sound"), proposals)
    faults = dict(enumerate(mutants())) if options.mutants else {name: planted(name) for name in FAULTS}
    missed = led = caught = led_by_any = 0
    for number, (name, fault) in enumerate(faults.items()):
        faulty = observed(faulty_copy(scratch / str(number), *fault), proposals)
        if faulty is None:
            assert options.mutants, f"The suite catches this itself: {name}"
            continue
        places = [place for place in range(len(proposals)) if sound[place][1] != faulty[place][1]]
        missed += 1
        led_by_any += bool(places)
        led += any(place < TOP for place in places)
        caught += any(place < TOP and sound[place][0] and not faulty[place][0] for place in places)
        if not options.mutants:
            print(f"{name}: {', '.join(f'no. {p + 1} ({proposals[p].origin})' for p in places) or '-'}")
    print(
        f"Of {missed} faults that the suite misses, the top {TOP} lead to {led} and catch {caught} outright."
    )
    print(f"All {len(proposals)} proposals lead to {led_by_any}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BDDASSIST_DATA_DIR"] = f"{scratch}/data"
        main(Path(scratch))
