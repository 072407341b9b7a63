"""Titles, story, description, rule and tags."""

import re

from bddassist.agent import stories
from bddassist.agent.operations import details, steps
from bddassist.agent.requests import read_lines
from bddassist.agent.routing.readings import Reading, plain_words
from bddassist.agent.sentences import subject
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn

_NOT_TAGS = frozenset(
    {"a", "an", "the", "and", "as", "with", "tag", "tags", "test", "scenario", "it", "too", "also", "being"}
)
_AFTER_THE_TAGS = re.compile(r"(?i) (?:on|onto|to|for|because|so|since) .*")
_TESTING = frozenset({"test", "testing", "check", "verify", "sure"})  # with steps in the draft, one more


def _holds_steps(turn: Turn, text: str) -> bool:
    """ "I want to check that …" may go on with the very steps."""
    lines = read_lines(turn, text)
    return all(line.offer and line.offer.probability > 0.5 for line in lines) and (
        len(lines) > 1 or bool(subject(text))
    )


def _of_the_feature(turn: Turn, reading: Reading) -> bool:
    return "feature" in reading.words


@tool()
def set_title(turn: Turn, text: str = "") -> None:
    """Give the current scenario a title, or rename it."""
    if text:
        details.set_title(turn, text)
    else:
        turn.ask("What should the scenario be called?", "set_title")


@tool(applies=_of_the_feature)
def set_feature_title(turn: Turn, text: str = "") -> None:
    """Give the feature a title."""
    if text:
        details.set_feature_title(turn, text)
    else:
        turn.ask("What should the feature be called?", "set_feature_title")


@tool(
    applies=lambda turn, reading: not turn.draft.steps or not _TESTING.intersection(reading.words),
    claims=lambda turn, message: stories.is_story(message) and not re.search(r"[.!]\s+\S", message),
)
def set_story(turn: Turn, text: str = "", step: str = "") -> None:
    """Note the user story of the feature."""
    if text and _TESTING.intersection(plain_words(step)) and _holds_steps(turn, text):
        steps.request(turn, text)
    elif text:
        details.set_story(turn, text)
    else:
        turn.ask("What is the story? For instance: as a …, I want …, so that …", "set_story")


@tool(for_model=False)
def set_description(turn: Turn, text: str = "") -> None:
    if text:
        details.set_description(turn, text)
    else:
        turn.ask("What should the description say?", "set_description")


@tool(applies=lambda turn, reading: "rule" in reading.words, for_model=False)
def set_rule(turn: Turn, text: str = "") -> None:
    if text:
        details.set_rule(turn, text)
    else:
        turn.ask("What is the rule?", "set_rule")


@tool(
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


@tool()
def add_tags(turn: Turn, tags: str = "", step: str = "") -> None:
    """Tag the scenario, as in "@smoke"."""
    if not _tags(tags):
        turn.ask("Which tags?", "add_tags", "tags", step=step)
    elif re.search(r"(?i)\bfeature\b", step):
        details.set_feature_tags(turn, turn.draft.feature_tags + _tags(tags))
    else:
        details.set_tags(turn, turn.draft.tags + _tags(tags))


@tool(applies=lambda turn, reading: bool(re.search(r"(?i)tag|label|mark", reading.lead)))
def remove_tags(turn: Turn, tags: str = "", step: str = "") -> None:
    """Take tags off the scenario."""
    draft, unwanted = turn.draft, _tags(tags)
    if re.search(r"(?i)\bfeature\b", step):
        details.set_feature_tags(
            turn, [tag for tag in draft.feature_tags if unwanted and tag not in unwanted]
        )
    elif not draft.tags:
        turn.say("The scenario has no tags of its own.")
    else:
        turn.apply(draft.remove_tags(*unwanted or draft.tags), f"removed {' '.join(unwanted) or 'the tags'}")


def _tags(text: str) -> tuple[str, ...]:
    words = re.findall(r"@[^\s,]+", text) or [
        w for w in re.findall(r"[^\s,\"“”]+", _AFTER_THE_TAGS.sub("", text)) if w.lower() not in _NOT_TAGS
    ]
    return tuple(f"@{word.lstrip('@')}" for word in words)
