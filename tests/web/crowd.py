"""People who each write a scenario for the racing game at once, and check that it stays their own."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.web.socket_tab import PATIENCE, cookies_from, socket_tab

# What is said, and the step that it must become. Each person has a number of their own.
EXACT = [
    ("Given the player has {} credits", "Given the player has {} credits"),
    ("When the driver accelerates for {} seconds", "When the driver accelerates for {} seconds"),
]
IN_OWN_WORDS = [
    ("the player starts with {} credits", "Given the player has {} credits"),
    ("there's a {} km/h headwind", "And there is a headwind of {} km/h"),
    ("the driver speeds up for {} seconds", "When the driver accelerates for {} seconds"),
    ("the car should have covered {} metres at least", "Then the car has covered at least {} metres"),
]
FIRST_NUMBER = 701
NUMBERS = re.compile(r"\b7\d\d\b")
FILE = "crowd.feature"  # the same for all


def crowd(app, people, script, pause=0.0):
    """The seconds that each answer took. `pause` is the mean time that people take before each action."""
    together = Barrier(people, timeout=PATIENCE)
    numbers = [str(FIRST_NUMBER + place) for place in range(people)]
    with ThreadPoolExecutor(people) as pool:
        each = list(pool.map(lambda number: _person(app, number, script, pause, together), numbers))
    saved = (app.folder / "features" / FILE).read_text("utf-8")
    scenarios = [NUMBERS.findall(scenario.partition("\n")[2]) for scenario in saved.split("Scenario:")[1:]]
    assert sorted(scenarios) == [[number] * len(script) for number in numbers], saved
    return [seconds for times in each for seconds in times]


def _person(app, number, script, pause, together):
    cookies, times, chance = cookies_from(app.link), [], random.Random(number)
    expected = [f"{place} {step.format(number)}" for place, (_, step) in enumerate(script, 1)]

    def timed(action, argument, pause=pause):
        tab.idle(chance.uniform(0, 2 * pause))
        started = time.perf_counter()
        action(argument)
        times.append(time.perf_counter() - started)

    with socket_tab(app.url, cookies) as tab:
        together.wait()
        for said, _ in script:
            timed(tab.say, said.format(number))
            timed(tab.click, "Confirm")
        for attempt in range(
            together.parties
        ):  # refused if someone else has saved since the change was shown
            timed(tab.say, f"save it as {FILE}", 0 if attempt else pause)
            timed(tab.say, "yes", 0 if attempt else pause)
            if f"Saved in {FILE}" in tab.text:
                break
    with socket_tab(app.url, cookies, tab.query) as reloaded:
        assert reloaded.steps == expected, reloaded.text
        assert set(NUMBERS.findall(" ".join([reloaded.text, *reloaded.buttons]))) == {number}, reloaded.text
    return times
