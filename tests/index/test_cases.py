"""Small projects in which finding or binding steps is easy to get wrong, each with the runner's verdicts."""

import json
from pathlib import Path

import pytest

from bddassist.cli.main import main

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/expected.json"))


def wrong_lines(case, capsys, *options):
    main(["check", "--json", "--project", str(case), *options])
    found = {(step["feature"], step["line"]): step for step in json.loads(capsys.readouterr().out)["steps"]}
    expected = json.loads((case / "expected.json").read_bytes())["steps"]
    assert found.keys() == {(step["feature"], step["line"]) for step in expected}
    pairs = ((step, found[step["feature"], step["line"]]) for step in expected)
    keys = ("status", "file", "function")
    return [got for wanted, got in pairs if any(wanted[key] not in (None, got[key]) for key in keys)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_reading_gives_the_runners_verdict(case, capsys):
    wrong = wrong_lines(case, capsys)
    if "run-time" in case.name:
        assert {step["status"] for step in wrong} <= {"unknown"}
        wrong = wrong_lines(case, capsys, "--dry-run")
    assert wrong == []
