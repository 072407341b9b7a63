"""What commands say on standard error, beside their results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from bddassist.catalogue.listing import place_of
from step_index.project import Project


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Drawn from the first report on, so that work that is not needed shows none."""
    with ExitStack() as stack:

        @cache
        def bar() -> Any:
            from tqdm import tqdm

            return stack.enter_context(
                tqdm(desc=title, bar_format="{l_bar}{bar}| {n}/{total_fmt} steps", leave=False)
            )

        def report(done: int, total: int) -> None:
            bar().total = total
            bar().n = done
            bar().refresh()

        yield report


def report_problems(project: Project) -> None:
    """A file that could not be read may hold what the person is looking for."""
    for problem in project.problems:
        print(f"{place_of(problem)}: {problem.cause} {problem.remedy}", file=sys.stderr)
