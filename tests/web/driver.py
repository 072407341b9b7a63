"""Starts the real app and works its pages in Chromium, for tests, benchmarks and screenshots."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.llm.loopback import wait_for

LAPTOP = {"width": 1366, "height": 740}
PATIENCE = 120_000  # milliseconds; the first match loads the models and fills an empty cache
expect.set_options(timeout=PATIENCE)


@dataclass
class App:
    url: str  # without the secret
    link: str
    folder: Path
    process: subprocess.Popen


@contextmanager
def running(
    folder, *arguments, command=("-m", "bddassist", "ui", "--port=0"), python=sys.executable, **variables
):
    """The app, started in that folder on a free port."""
    environment = {**os.environ, "BDDASSIST_NO_BROWSER": "1", "BDDASSIST_LLM": "off", **variables}
    with subprocess.Popen(
        [python, *command, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            link = next(found for line in process.stdout if (found := re.search(r"(http\S+)/\?\S+", line)))
            wait_for(f"{link[1]}/_stcore/health")
            yield App(link[1], link[0], Path(folder), process)
        finally:
            process.kill()


def chromium_path():
    """CHROMIUM, else one on the PATH, else None for the one that `playwright install chromium` fetches."""
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium_path()) as browser,
    ):
        yield browser


def settle(page):
    """Waits for the answer and the whole page. A widget is a skeleton until its code has loaded."""
    page.wait_for_function(
        """() => document.querySelector('.stApp[data-test-script-state="notRunning"]')
            && !document.querySelector('.working, [data-stale="true"], [data-testid*="Skeleton"]')""",
        timeout=PATIENCE,
    )


class Chat:
    """The Chat page."""

    def __init__(self, page: Page):
        self.page = page
        self.box = page.locator(".st-key-message textarea")
        self.card = page.locator(".st-key-card")
        self.draft = page.locator(".st-key-draft")
        self.panel = page.locator(".st-key-panel")
        self.messages = page.locator(".messages")
        self.dialog = page.get_by_role("dialog")
        self.ready()

    def ready(self):
        expect(self.panel).to_be_visible()
        settle(self.page)

    @contextmanager
    def turn(self):
        """Ends when what was done inside has been answered."""
        before = self.page.locator('[class*="st-key-turn-"]').get_attribute("class")
        yield
        key = re.search(r"st-key-turn-\S+", before)[0]
        expect(self.page.locator(f".{key}")).to_have_count(0)
        settle(self.page)

    def say(self, text):
        with self.turn():
            self.box.fill(text)
            self.box.press("Enter")

    def button(self, name, within=None):
        # A name can start with that of an icon.
        return (within or self.page).get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}$"))

    def click(self, name, within=None):
        with self.turn():
            self.button(name, within).click()

    def add(self, *requests):
        for request in requests:
            self.say(request)
            self.click("Confirm")

    def open_menu(self, step, item):
        """Picks from the menu of a step, counted from 1, or with None from that of the whole draft."""
        self.page.locator(f".st-key-menu-steps-{step - 1} button" if step else ".st-key-more button").click()
        self.page.get_by_role("menuitem", name=item).click()

    def choose(self, step, item):
        with self.turn():
            self.open_menu(step, item)

    @property
    def steps(self):
        return self.draft.locator(".step > div")


if __name__ == "__main__" and not chromium_path():
    sys.exit(subprocess.call([sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]))
