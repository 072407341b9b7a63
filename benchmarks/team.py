"""Twenty people on one server, while one more keeps the language model busy: python -m benchmarks.team

Each has a WebSocket session of their own, writes a scenario for the racing game in their own words, saves
it to a file that all share, and reloads. It fails if a draft or a saved scenario is lost or mixed up.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from threading import Event

import psutil

from bddassist.scenarios.example import copy_example
from tests.llm import stand_in
from tests.web.crowd import IN_OWN_WORDS, crowd
from tests.web.socket_tab import SocketTab, cookies_from, socket_tab
from tests.web.team import FOR_THE_MODEL, team_app

STAND_IN_SECONDS = 10


def slow_answer(messages: list[dict[str, str]]) -> str:
    if "tools" not in messages[0]["content"]:
        return "0"
    time.sleep(STAND_IN_SECONDS * (FOR_THE_MODEL in messages[-1]["content"]))
    return '{"name": "reply", "parameters": {"text": "I cannot tell."}}'


def keep_asking(tab: SocketTab, over: Event) -> float:
    """The seconds spent waiting for the model."""
    waited = 0.0
    for number in count():
        tab.say(f"{FOR_THE_MODEL} {'Well? ' * number}", wait=False)
        started = time.perf_counter()
        tab.poll(lambda: over.is_set() or not tab.is_waiting)
        waited += time.perf_counter() - started
        if over.is_set():
            break
    return waited


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--pause", type=float, default=3, help="mean seconds before each message or click")
    parser.add_argument("--llm", help="a GGUF file or a server (default: a stand-in that takes 10 s)")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        llm = options.llm or stack.enter_context(stand_in.serving(slow_answer)).url
        app = stack.enter_context(team_app(copy_example(folder / "racing"), folder / "data", llm))
        waiting = stack.enter_context(socket_tab(app.url, cookies_from(app.link)))
        waiting.poll(lambda: "Language model:" in waiting.text and "Warming up" not in waiting.text)
        server, over = psutil.Process(app.process.pid), Event()
        started, worked = time.perf_counter(), sum(server.cpu_times()[:2])
        asking = stack.enter_context(ThreadPoolExecutor(1)).submit(keep_asking, waiting, over)
        try:
            times = crowd(app, options.people, IN_OWN_WORDS, options.pause)
        finally:
            over.set()
        seconds, p95 = time.perf_counter() - started, statistics.quantiles(times, n=20)[-1]
        print(
            f"{options.people} people, {len(times)} answers in {seconds:.0f} s; no draft lost or mixed\n"
            f"median {statistics.median(times):.2f} s, 95% within {p95:.2f} s, "
            f"slowest {max(times):.2f} s; {sum(each <= 1 for each in times) / len(times):.1%} within 1 s\n"
            f"one more waited on the model for {asking.result():.0f} s; the server used "
            f"{sum(server.cpu_times()[:2]) - worked:.0f} s of CPU and {server.memory_info().rss / 1e9:.1f} GB"
        )


if __name__ == "__main__":
    main()
