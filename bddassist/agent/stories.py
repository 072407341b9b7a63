"""User stories, lists of acceptance criteria and pasted Gherkin."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bddassist.agent.pending import Heading, Line, Proposal
from bddassist.agent.requests import exact_line, read_lines
from bddassist.agent.sentences import capitalised, without_bullet
from bddassist.agent.turn import Turn
from bddassist.matching.results import Context
from bddassist.scenarios.draft import Draft, Section
from bddassist.scenarios.reading import read_gherkin
from step_index.errors import UserError
from step_index.features import keywords

_WISH = r"(?:I|we)(?: want| need| would like|[’']d like| wish| can| should be able| must be able| expect)"
_STORY = re.compile(
    r"(?is)(?:(?:user )?story:\s*)?(?P<story>(?:in order to .+?)?\bas (?P<role>(?:an?|the) .+?),?\s+"
    rf"{_WISH}\s+(?P<goal>.+?)(?:,?\s+(?:so(?: that)?|in order to|because)\s.+?)?"
    r"(?:[.!](?=\s|$)|(?=\n)|$))"
)
_TITLE = re.compile(
    r"(?i)#*\s*(?P<kind>feature|title|scenario|test case)(?: outline| \d+)?\s*:\s*(?P<title>.*)"
)
_LABEL = re.compile(r"(?i)(?:#*\s*(?:acceptance criteria|criteria|ACs?|steps)\s*(?::|$))\s*")
_ATTACHMENT = re.compile(r'(?m)^\s*(\||"""|```)')
TITLE_LENGTH = 70
MOST_STEPS = 200  # in one message


def is_story(text: str) -> bool:
    return bool(_STORY.fullmatch(text.strip()))


def is_document(text: str) -> bool:
    """Several lines, or a story that goes on to its steps: never a command."""
    return "\n" in text.strip() or bool(_STORY.match(text) and re.search(r"[.!]\s+\S", text))


def with_story(draft: Draft, story: str) -> Draft:
    """Fills the blank titles from what the story's hero wants."""
    feature = scenario = story
    if told := _STORY.match(story):
        story, goal = told["story"] + story[told.end() :], re.sub(r"(?i)\b(?:my|our)\b", "the", told["goal"])
        feature = re.sub(r"(?i)^(?:to )?(?:be able to )?", "", goal)
        is_action = feature != goal or re.search(r"\b(?:can|able)\s*$", story[: told.start("goal")])
        scenario = f"{told['role']} can {feature}" if is_action else feature
    elif len(story.split()) > 12:
        return draft.changed(story=story)
    titles = {
        "feature_title": draft.feature_title or _title(feature),
        "title": draft.title or _title(scenario),
    }
    return draft.changed(story=capitalised(story), **titles)


def read_document(turn: Turn, text: str) -> Proposal | None:
    """None if the text is merely some steps for the draft."""
    text = re.sub(r"(?s)\A```\w*\n(.*)\n```\Z", r"\1", text.strip())
    if not is_document(text):
        return None
    return _from_gherkin(turn, text) or _from_prose(turn, text)


def _from_gherkin(turn: Turn, text: str) -> Proposal | None:
    language = turn.project.language
    titles = tuple(
        f"{word}:" for role in ("scenario", "scenarioOutline") for word in keywords(language, role)
    )
    headed = text.startswith("# language") or any(
        line.strip().startswith(titles) for line in text.splitlines()
    )
    if not headed and not _ATTACHMENT.search(text):
        return None
    try:
        drafts = read_gherkin(text if headed else f"{titles[0]}\n{text}", turn.project)
    except UserError:
        if _ATTACHMENT.search(text):  # read as prose, its tables would be lost
            raise
        return None
    if not all(draft.steps for draft in drafts) or any(
        draft.description for draft in drafts if not draft.story
    ):
        return None  # Gherkin takes steps without their keywords for a description
    _require_few(sum(len(draft.steps) for draft in drafts))
    lines: list[Line] = []
    headings = []
    for draft in drafts:
        sections: tuple[Section, ...] = ("background", "rule_background", "steps")
        for section in sections:
            is_repeated = section == "background" and draft is not drafts[0]
            if draft.section(section) and not is_repeated:
                outline = draft.changed(background=(), rule_background=(), steps=())
                headings.append(Heading(line=len(lines), outline=outline, section=section))
                lines += [exact_line(turn, step, Context()) for step in draft.section(section)]
    return Proposal(lines=tuple(lines), headings=tuple(headings) if headed or drafts[0].examples else ())


@dataclass
class _Group:
    """The lines of one scenario."""

    title: str = ""
    lines: list[Line] = field(default_factory=list)

    def ends_before(self, item: Sequence[Line]) -> bool:
        """After its Then, a Given starts another scenario, and so does an item that has its own Then."""
        is_whole = len(item) > 1 and item[-1].step.type == "then"
        starts = item[0].step.type == "given" or (is_whole and item[0].step.type == "when")
        return not self.title and starts and any(line.step.type == "then" for line in self.lines)


def _from_prose(turn: Turn, text: str) -> Proposal | None:
    outline, groups = Draft(), [_Group()]
    if told := _STORY.search(text):
        outline, text = with_story(outline, told["story"]), text[: told.start()] + text[told.end() :]
    _require_few(sum(bool(line.strip()) for line in text.splitlines()))
    for written in text.splitlines():
        item = without_bullet(written)
        item = item[label.end() :] if (label := _LABEL.match(item)) else item
        if (heading := _TITLE.fullmatch(item)) and heading["kind"].lower() in ("feature", "title"):
            outline = outline.changed(feature_title=heading["title"])
        elif heading:
            groups.append(_Group(heading["title"]))
        elif re.search(r"\w", item) and not item.startswith("#"):
            lines = read_lines(turn, item, context=replace(turn.context, steps=()), after=groups[-1].lines)
            if groups[-1].ends_before(lines):
                groups.append(_Group())
            groups[-1].lines += lines
    return _proposal(outline, [group for group in groups if group.lines])


def _proposal(outline: Draft, groups: Sequence[_Group]) -> Proposal | None:
    if not groups:
        raise UserError("I found no steps in that text.", "Add what should happen, one step on each line.")
    lines: list[Line] = []
    headings = []
    for group in groups:
        summary = " and ".join([line.step.text for line in group.lines if line.step.type != "given"][:2])
        title = group.title or (outline.title if len(groups) == 1 else _title(summary))
        headings.append(Heading(line=len(lines), outline=outline.changed(title=title)))
        lines += group.lines
    plain = len(groups) == 1 and headings[0].outline == Draft()
    return Proposal(lines=tuple(lines), headings=() if plain else tuple(headings))


def _require_few(steps: int) -> None:
    if steps > MOST_STEPS:
        raise UserError(f"That is more than {MOST_STEPS} steps in one message.", "Send a part at a time.")


def _title(text: str) -> str:
    return capitalised(textwrap.shorten(text.rstrip(".!"), TITLE_LENGTH, placeholder="…"))
