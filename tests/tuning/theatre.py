"""A small project whose people have words of their own, which no shipped model knows."""

# Each step's line, and what the crew calls it.
SLANG = {
    "the front curtain is raised": "fly the rag",
    "the working lights are switched on": "hit the workers",
    "the scenery is taken down": "strike",
    "the free tickets are handed out": "paper the house",
    "the actor forgets a line": "dry",
    "the actor bursts out laughing": "corpse",
    "the floor positions are marked with tape": "spike",
    "the audience is let in": "open the doors",
    "the microphones are tested": "ring out",
    "the performance is cancelled": "go dark",
    "the understudy takes over": "swing on",
    "the scenery is brought into the building": "get in",
}
WITH_VALUES = """
@given("the balcony has {count:d} seats")
def balcony(context, count): pass

@given('"{actor}" plays the lead')
def lead(context, actor): pass

@then("the ticket price is above {pounds:d} pounds")
def dearer(context, pounds): pass

@then("the ticket price is below {pounds:d} pounds")
def cheaper(context, pounds): pass

@then("the show is not sold out")
def seats_left(context): pass
"""
FEATURE = """Feature: Seating
  Scenario: A quiet night
    Given the balcony has 120 seats
    And "Ada Vale" plays the lead
    Then the show is not sold out
"""


def write_theatre(root):
    steps = "".join(f'\n@when("{line}")\ndef step_impl(context): pass\n' for line in SLANG)
    (root / "features/steps").mkdir(parents=True)
    (root / "features/steps/stage.py").write_text(
        f"from behave import given, then, when\n{WITH_VALUES}{steps}", "utf-8"
    )
    (root / "features/seating.feature").write_text(FEATURE, "utf-8")
    return root


def step(workspace, line):
    binding = workspace.project.bind(None, line)
    return workspace.matcher.candidate(binding.definition, binding.definition.type, binding.values)
