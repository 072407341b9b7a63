import json

import pytest
from playwright.sync_api import expect

from tests.web.driver import Chat, settle


@pytest.fixture
def steps(page, app):
    page.goto(f"{app.url}/steps")
    expect(page.locator(".listing").first).to_be_visible()
    settle(page)
    return page


def test_a_step_is_found_read_and_taken_to_the_chat(steps):
    steps.get_by_role("textbox", name="Search").fill("the track is wet")
    first = steps.locator(".listing").first
    expect(first).to_contain_text("Given the track is dry | wet | icy")
    expect(first.get_by_text("def set_surface")).to_be_hidden()
    first.locator("summary").click()
    expect(first.get_by_text("def set_surface")).to_be_visible()
    expect(first).to_contain_text("Slicks slide in the rain")
    settle(steps)
    steps.get_by_role("button", name="Use in chat").first.click()
    expect(Chat(steps).card).to_contain_text("the track is")


def test_the_export_holds_what_the_filters_admit(steps):
    steps.get_by_text("When", exact=True).first.click()
    expect(steps.locator(".listing").first).to_contain_text("When the driver accelerates")
    settle(steps)
    steps.get_by_role("button", name="Export").click()
    with steps.expect_download() as download:
        steps.get_by_role("button", name="JSON").click()
    assert {step["type"] for step in json.loads(download.value.path().read_bytes())["steps"]} == {"when"}


def test_the_check_shows_a_line_without_a_step_as_text(steps, app):
    file = app.folder / "features" / "unchecked.feature"
    file.write_text("Feature: F\n Scenario: S\n  When the driver <b>brakes</b> to a stop\n", encoding="utf-8")
    try:
        steps.get_by_role("tab", name="Check").click()
        finding = steps.locator(".finding", has_text="When the driver <b>brakes</b> to a stop")
        expect(finding).to_contain_text("Nearest: When the driver brakes to a stop")
    finally:
        file.unlink()
