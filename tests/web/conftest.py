from contextlib import ExitStack

import pytest
from playwright.sync_api import Error

from bddassist.scenarios.example import copy_example
from tests.web.driver import LAPTOP, PATIENCE, Chat, chromium, chromium_path, running


@pytest.fixture(scope="package")
def browser():
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(chromium())
        except Error:
            if chromium_path():
                raise
            pytest.skip("Chromium is not installed")
        yield browser


@pytest.fixture(scope="package")
def app(tmp_path_factory):
    """One server for all, on a copy of the racing game. Save under file names of your own."""
    with running(copy_example(tmp_path_factory.mktemp("web") / "racing é")) as app:
        yield app


@pytest.fixture
def tab(browser):
    """A blank page in a browser that knows no secret."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def page(tab, app):
    """The app's first page."""
    tab.goto(app.link)
    return tab


@pytest.fixture
def chat(page):
    return Chat(page)
