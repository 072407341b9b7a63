"""Compares reading with the real runner, line by line: agreement.py FOLDER...

This imports each project's code, in its own environment (.venv, venv or the active one).
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from bddassist.checking.dry_run import dry_run
from step_index.errors import UserError
from step_index.project import read_project


def compare(folder: Path) -> bool:
    project = read_project(folder)
    answers = dry_run(project)
    counts: Counter[str] = Counter()
    for line in (line for line in project.lines if line.runs):
        answer = answers.pop((line.file, line.step.line, line.step.text), None)
        read = line.binding.definition
        if answer is None:
            verdict = "not asked"
        elif line.binding.status == "unknown":
            verdict = "unknown"
        else:
            same = (answer.file, answer.function) == ((read.file, read.function) if read else (None, None))
            verdict = "same" if same else "different"
        counts[verdict] += 1
        if verdict == "different" and counts[verdict] <= 5:
            print(f"  {line.file}:{line.step.line}: read {read and (read.file, read.function)}, ran {answer}")
    print(f"{folder.name} ({project.runner}): {dict(counts)}, {len(answers)} lines that only the runner has")
    return not counts["different"] and not answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    agreed = True
    for folder in parser.parse_args().folders:
        try:
            agreed &= compare(folder)
        except UserError as error:
            print(f"{folder.name}: {error}")
            agreed = False
    return not agreed


if __name__ == "__main__":
    sys.exit(main())
