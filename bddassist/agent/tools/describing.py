"""Titles, story, description, rule and tags."""

import re

from bddassist.agent import stories
from bddassist.agent.operations import details
from bddassist.agent.routing.readings import Reading
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn

_NOT_TAGS = frozenset(
    {"a", "an", "the", "and", "as", "with", "tag", "tags", "test", "scenario", "it", "too", "also"}
)
_TESTING = frozenset({"test", "testing", "check", "verify", "sure"})  # with steps in the draft, one more


def _of_the_feature(turn: Turn, reading: Reading) -> bool:
    return "feature" in reading.words


@tool(
    """call it … | name it … | title it … | rename it to … | rename it … | rename to … | retitle it …
    call this one … | call the scenario … | name this scenario … | rename the scenario to …
    rename this test as … | let's call it … | title: … | scenario title: … | scenario name: … | the title is …
    the title should be … | its name is … | change the title to … | set the title to … | change its name to …
    set the scenario name to … | make the title … | the scenario is called … | the scenario should be named …
    it should be called … | I'd like to call it … | give it the title … | give the scenario the name …
    use … as the title | a better title would be … | new title: … | update the heading to … | rename
    rename it | rename the scenario | change the title | I want a different title | the name should be …
    the name is … | name: … | name the test … | title this … | call this … | name this one …
    call this test … | let's name it … | the scenario title should be … | its title is … | put … as the title
    rename this to … | change the scenario name to … | head it …"""
)
def set_title(turn: Turn, text: str = "") -> None:
    """Give the current scenario a title, or rename it."""
    if text:
        details.set_title(turn, text)
    else:
        turn.ask("What should the scenario be called?", "set_title")


@tool(
    """feature: … | call the feature … | name the feature … | rename the feature to …
    the feature is called … | the feature title is … | feature title: … | set the feature name to …
    change the feature's title to … | the feature should be named … | this belongs to the feature …
    title the feature … | use … as the feature title | new feature: … | start a feature called …
    rename the feature | change the feature title | name this feature … | call this feature …
    the feature name is … | rename this feature … | make the feature title …
    put it in a feature called …""",
    applies=_of_the_feature,
)
def set_feature_title(turn: Turn, text: str = "") -> None:
    """Give the feature a title."""
    if text:
        details.set_feature_title(turn, text)
    else:
        turn.ask("What should the feature be called?", "set_feature_title")


@tool(
    """story: … | user story: … | the story is … | here is the user story: … | my user story is …
    set the story to … | change the story to … | the feature is about … | feature description: …
    describe the feature as … | the requirement is … | I want to test … | I want to test that …
    I'd like to test how … | we need to test whether … | today I am testing … | let me tell you the story
    I have a user story | change the user story | add a story | I want to check that …
    I'd like to verify that … | I need to make sure that … | I need a test where … | I want a test in which …
    write a test that checks … | let's test that …""",
    applies=lambda turn, reading: not turn.draft.steps or not _TESTING.intersection(reading.words),
    claims=lambda turn, message: stories.is_story(message) and not re.search(r"[.!]\s+\S", message),
)
def set_story(turn: Turn, text: str = "") -> None:
    """Note the user story of the feature."""
    if text:
        details.set_story(turn, text)
    else:
        turn.ask("What is the story? For instance: as a …, I want …, so that …", "set_story")


@tool(
    """description: … | add a description: … | set the description to … | describe it as …
    describe the scenario as … | the scenario description is … | add a note: … | add a comment saying …
    put a note under the title: … | give it the description … | note for this scenario: … | add a description
    change the scenario's description""",
    for_model=False,
)
def set_description(turn: Turn, text: str = "") -> None:
    if text:
        details.set_description(turn, text)
    else:
        turn.ask("What should the description say?", "set_description")


@tool(
    """rule: … | add a rule: … | put it under the rule … | put this scenario under a rule called …
    new rule: … | this belongs to the rule … | the business rule is … | group it under the rule …
    set the rule to … | add a rule | create a rule named … | file it under rule … | rename the rule to …
    this scenario illustrates the rule that …""",
    applies=lambda turn, reading: "rule" in reading.words,
    for_model=False,
)
def set_rule(turn: Turn, text: str = "") -> None:
    if text:
        details.set_rule(turn, text)
    else:
        turn.ask("What is the rule?", "set_rule")


@tool(
    """remove the rule | delete the rule | take it out of the rule | no rule | drop the rule
    get rid of the rule | remove the description | delete the description | clear the note | remove the story
    drop the user story""",
    applies=lambda turn, reading: bool({"rule", "description", "note", "story"}.intersection(reading.words)),
    for_model=False,
)
def remove_detail(turn: Turn, message: str) -> None:
    if "rule" in message.lower():
        details.set_rule(turn, None)
    elif "story" in message.lower():
        turn.apply(turn.draft.changed(story=""), "removed the story")
    else:
        details.set_description(turn, "")


@tool(
    """@tag | tag it @tag | tag @tag | tag this as @tag | tag the scenario with @tag | add the tag @tag
    add @tag | add a @tag tag | mark it @tag | mark this scenario as @tag | label it @tag | put @tag on it
    give it the tag @tag | flag it as @tag | tags: @tag | it should be tagged @tag | this needs the @tag tag
    attach @tag to the scenario | annotate it with @tag | stick a @tag label on this | apply the tags @tag
    set the tag @tag | this is a @tag test | tag the feature @tag | add @tag to the whole feature | tag it …
    tag it as … | tag this scenario with … | tags: … | add the tag … | add a tag called … | add a … tag
    mark it as … | mark this scenario as … | label it … | flag it as … | give it the tag … | give it a … tag
    put the … tag on it | it should be tagged … | add a tag | tag it | tag the feature … | tag this @tag
    tag it with @tag | add tag @tag | add the @tag label | include the tag @tag | make it @tag | it's @tag
    it needs @tag | use the tag @tag | categorise it as @tag | file it under @tag | classify this as @tag
    slap @tag on it | throw in a @tag tag | @tag it | assign the tag @tag | tag this … | tag the scenario …
    tag it with … | add tag … | add the label … | label this as … | label the scenario … | mark this as …
    mark it … | put a … tag on it | apply the … tag | give this scenario the tag … | it needs a … tag
    categorise it as …"""
)
def add_tags(turn: Turn, tags: str = "", step: str = "") -> None:
    """Tag the scenario, as in "@smoke"."""
    if not _tags(tags):
        turn.ask("Which tags?", "add_tags", "tags", step=step)
    elif re.search(r"(?i)\bfeature\b", step):
        details.set_feature_tags(turn, turn.draft.feature_tags + _tags(tags))
    else:
        details.set_tags(turn, turn.draft.tags + _tags(tags))


@tool(
    """remove the tag @tag | remove @tag | untag @tag | delete the @tag tag | drop @tag
    take the @tag tag off | take off @tag | get rid of the @tag label | it shouldn't be tagged @tag
    it is no longer @tag | lose the @tag tag | unmark it as @tag | remove the tag … | remove the … tag
    delete the … tag | untag … | drop the … label | remove all tags | clear the tags | untag it | no tags
    delete the tag | remove @tag from the feature""",
    applies=lambda turn, reading: bool(re.search(r"(?i)tag|label|mark", reading.lead)),
)
def remove_tags(turn: Turn, tags: str = "", step: str = "") -> None:
    """Take tags off the scenario."""
    draft, unwanted = turn.draft, _tags(tags)
    if re.search(r"(?i)\bfeature\b", step):
        details.set_feature_tags(
            turn, [tag for tag in draft.feature_tags if unwanted and tag not in unwanted]
        )
    else:
        turn.apply(draft.remove_tags(*unwanted or draft.tags), f"removed {' '.join(unwanted) or 'the tags'}")


def _tags(text: str) -> tuple[str, ...]:
    words = re.findall(r"@[^\s,]+", text) or [
        w for w in re.findall(r"[^\s,\"“”]+", text) if w.lower() not in _NOT_TAGS
    ]
    return tuple(f"@{word.lstrip('@')}" for word in words)
