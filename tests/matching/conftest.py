import pytest

from bddassist.workspace import Workspace

STEPS = """
from behave import given, then, use_step_matcher, when

@given("the pond holds {litres:d} litres of water")
def fill_pond(context, litres): pass

@given("the water is at {temperature:d} degrees Celsius")
def set_temperature(context, temperature): pass

@given('"{keeper}" is on duty')
def on_duty(context, keeper): pass

@when('"{keeper}" moves {count:d} {species} to the tank')
def move_fish(context, keeper, count, species): pass

@when("the pump runs for {minutes:d} minutes")
def run_pump(context, minutes): pass

@when("the filter is backwashed")
def backwash(context): pass

@when('a note "{text}" is pinned up')
def pin_note(context, text): pass

@then("the pond is leaking")
def leaking(context): pass

@then("the pond is not leaking")
def not_leaking(context): pass

@then("the water is {quality}")
def check_quality(context, quality): pass

use_step_matcher("re")

@when("the fountain is switched (?P<state>on|off)")
def switch_fountain(context, state): pass
"""
FEATURE = """Feature: Pond
  Scenario: Moving fish
    Given the pond holds 900 litres of water
    And "Mira" is on duty
    When "Mira" moves 4 carp to the tank
    Then the water is clear
"""


def write_pond(root):
    (root / "features/steps").mkdir(parents=True)
    (root / "features/steps/pond.py").write_text(STEPS, "utf-8")
    (root / "features/pond.feature").write_text(FEATURE, "utf-8")
    return root


@pytest.fixture
def pond(tmp_path):
    return write_pond(tmp_path)


@pytest.fixture(scope="session")
def matcher(tmp_path_factory):
    return Workspace(write_pond(tmp_path_factory.mktemp("pond"))).matcher
