"""New, save, find, open and copy."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from bddassist.agent.events import Option
from bddassist.agent.operations import files
from bddassist.agent.routing.readings import FILE, GAP, Reading
from bddassist.agent.store import list_chats
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn, button
from bddassist.matching.request import unquoted
from bddassist.scenarios.saved import SavedScenario, find_scenarios, saved_scenarios
from step_index.errors import UserError

MOST_LISTED = 12
_BEFORE_THE_TITLE = re.compile(
    r"(?i)^(?:.*, )?(?:and )?(?:(?:we|I)[’']ll |let[’']s )?(?:call|name|title)(?: it|:) "
    r"|^.*, (?:called|named|(?:en)?titled):? "
    r"|^(?-i:(?:the |its |whose )?(?:name|title) (?:is|should be|will be) (?=[A-Z\"“']))"
)
_SCENARIO_WORDS = frozenset(
    {"scenario", "scenarios", "test", "tests", "feature", "features", "one", "it", "this", FILE}
)


@tool()
def new_scenario(turn: Turn, title: str = "") -> None:
    """Start a new, empty scenario."""
    files.new_scenario(turn, unquoted(_BEFORE_THE_TITLE.sub("", title)))


def _names_a_file(turn: Turn, reading: Reading) -> bool:
    """ "Put it in the oven" names no file."""
    says_so = {"save", "file", "feature", "scenario"}.intersection(reading.words)
    return GAP not in reading.lead or bool(says_so) or len(reading.text.split()) == 1


@tool(applies=_names_a_file)
def save(turn: Turn, file: str = "") -> None:
    """Save the scenario to a feature file. Leave the file out unless the person names one."""
    name = re.sub(r"(?i)^(?:the|a) (?:file )?|(?: feature)?(?: file)?(?: instead| then)?$", "", file)
    if re.fullmatch(r"(?i)(?:new|separate|another)(?: scenario| one| test)|copy", name):
        files.save_as_copy(turn)
    else:
        files.save(turn, name if name.lower() not in ("disk", "file", "project", "it", "is", "same") else "")


def _names_a_scenario(turn: Turn, reading: Reading) -> bool:
    """ "Open the door" is a step, unless a scenario has that title."""
    if _SCENARIO_WORDS.intersection(reading.words):
        return True
    titles = [each.title for each in find_scenarios(turn.project, reading.text)]
    titles += [draft.title for draft in turn.state.work.others]
    return any(fuzz.token_sort_ratio(title.lower(), reading.text.lower()) >= 80 for title in titles)


@tool(applies=_names_a_scenario)
def open_scenario(turn: Turn, title: str = "") -> None:
    """Open a saved scenario by its title, to edit it."""
    others = [draft.title.lower() for draft in turn.state.work.others]
    if title.lower() in others:
        files.switch_to(turn, others.index(title.lower()))
    elif found := _the_one(turn, title, "open_saved"):
        files.open_saved(turn, found.file, found.line)


@tool(applies=lambda turn, reading: GAP not in reading.lead or _names_a_scenario(turn, reading))
def copy_scenario(turn: Turn, title: str = "") -> None:
    """Start a new scenario from a copy of a saved one."""
    if turn.draft.steps and title.lower() in ("", "this", "it", "this one", "this scenario", "current"):
        own = turn.draft.title
        files.adopt(turn, turn.draft.changed(title=own and f"{own} (copy)", origin=None))
    elif found := _the_one(turn, title, "copy_saved"):
        files.copy_saved(turn, found.file, found.line)


@tool(
    applies=lambda turn, reading: (
        bool({"scenario", "test", FILE}.intersection(reading.words))
        and bool(reading.text.endswith(".feature") or find_scenarios(turn.project, reading.text))
    ),
    for_model=False,
)
def delete_scenario(turn: Turn) -> None:
    turn.say(
        "I never delete what is saved; a developer can. To put aside the draft that is open here, "
        "say “discard the draft”."
    )


@tool(
    applies=lambda turn, reading: (
        GAP not in reading.lead or bool(_SCENARIO_WORDS.intersection(reading.words))
    ),
    looks_up=True,
)
def list_scenarios(turn: Turn, topic: str = "") -> None:
    """List the saved scenarios, or those about a topic."""
    found = _search(turn, topic)
    more = f" Here are the first {MOST_LISTED} of {len(found)}; name a topic to narrow it down." * (
        len(found) > MOST_LISTED
    )
    turn.say(f"These scenarios are saved.{more}", options=_buttons(found, "open_saved"))


@tool(looks_up=True)
def show_draft(turn: Turn) -> None:
    """Show the scenario as it stands."""
    if turn.draft.all_steps or turn.draft.title:
        files.show(turn, "This is the scenario so far.")
    else:
        turn.say("The scenario is still empty. What should happen?")


@tool(for_model=False, looks_up=True)
def show_chats(turn: Turn) -> None:
    chats = [
        chat for chat in list_chats(turn.chat.root, turn.chat.owner) if chat.id != turn.chat.id and chat.steps
    ][:MOST_LISTED]
    options = [
        button(chat.title, "take_up", "saved" if chat.saved else "not saved", chat=chat.id) for chat in chats
    ]
    turn.say("These are your other drafts." if chats else "You have no other drafts here.", options=options)


@tool()
def take_up(turn: Turn, chat: str) -> None:
    files.take_up(turn, chat)


@tool()
def open_saved(turn: Turn, file: str, line: int) -> None:
    files.open_saved(turn, file, line)


@tool()
def copy_saved(turn: Turn, file: str, line: int) -> None:
    files.copy_saved(turn, file, line)


@tool()
def switch_scenario(turn: Turn, index: int) -> None:
    files.switch_to(turn, index)


def _search(turn: Turn, words: str) -> list[SavedScenario]:
    found = saved_scenarios(turn.project)
    if words.lower().endswith(".feature"):
        found = [each for each in found if f"/{each.file}".lower().endswith(f"/{words}".lower())]
    elif words:
        found = find_scenarios(turn.project, words, MOST_LISTED)
    if not found:
        about = f" for “{words}”" if words else ""
        raise UserError(f"I found no saved scenario{about}.", "Try other words, or start a new scenario.")
    return found


def _the_one(turn: Turn, words: str, tool_name: str) -> SavedScenario | None:
    """Asks which, unless the words single one out. They may end with its file: "… in sales.feature"."""
    title, file = re.fullmatch(r"(?s)(.*?)(?: (?:in|from) (\S+\.feature))?", words).groups()  # type: ignore[union-attr]
    title = unquoted(title)
    found = _search(turn, title)
    found = [each for each in found if file and each.file.endswith(file)] or found
    close = [each for each in found if fuzz.token_set_ratio(each.title.lower(), title.lower()) >= 90]
    if len(close or found) == 1:
        return (close or found)[0]
    turn.say("Which one?", options=_buttons(close or found, tool_name))
    return None


def _buttons(found: Sequence[SavedScenario], tool_name: str) -> list[Option]:
    return [
        button(
            each.title,
            tool_name,
            each.feature_title or PurePosixPath(each.file).name,
            file=each.file,
            line=each.line,
        )
        for each in found[:MOST_LISTED]
    ]
