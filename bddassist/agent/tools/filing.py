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
_SCENARIO_WORDS = frozenset(
    {"scenario", "scenarios", "test", "tests", "feature", "features", "one", "it", "this", FILE}
)


@tool(
    """new scenario | new scenario: … | new scenario called … | new scenario … | new test: …
    new test case named … | start a scenario called … | start a new scenario named … | start a new one: …
    begin a scenario titled … | create a scenario called … | create a new test named …
    make a new scenario for … | add a scenario about … | write a scenario for …
    let's write a new scenario: … | let's do a scenario about … | I want a new scenario called …
    I'd like to write a test called … | I need a scenario for … | another scenario: … | next scenario: …
    scenario: … | open a new scenario called … | set up a fresh scenario with the title …
    kick off a scenario named … | draft a scenario … | begin a new test and call it …
    new scenario, name it … | start a fresh one, title it … | let's work on a new scenario, …
    create a … scenario | start a new … scenario | scenario outline: … | new outline called …
    time for a new scenario: … | start a new scenario | another scenario | next scenario | create a scenario
    let's write another test | new | new test | begin a fresh scenario | one more scenario
    move on to the next scenario | I want to write a new one | blank scenario
    add a new scenario with the name … | create a scenario with the title … | new scenario titled …
    new scenario named … | new scenario about … | new scenario for … | new one: … | new one called …
    fresh scenario: … | a new scenario, … | start scenario … | start a test for … | begin a scenario about …
    begin scenario … | create scenario … | create new scenario … | add scenario … | make a test called …
    build a scenario named … | define a scenario called … | compose a new scenario, …
    start writing a scenario called … | let's begin with a scenario named … | let's have a scenario called …
    let's make a new test, … | we need a new scenario: … | give me a new scenario called …
    I'm writing a scenario called … | I want to create a scenario named … | start a new draft called …
    start a scenario and name it … | create a scenario, call it … | open a fresh scenario titled …
    open a blank scenario | start over with a scenario called … | next up, a scenario called …
    on to a new scenario: … | the next scenario is called … | my new scenario is … | new case: …
    add a test case called … | test: … | spin up a scenario called … | let's test a new case called …
    start a new scenario with the heading … | let's write one called … | write one named …"""
)
def new_scenario(turn: Turn, title: str = "") -> None:
    """Start a new, empty scenario."""
    files.new_scenario(turn, unquoted(re.sub(r"(?i)^(?:and )?(?:call|name|title)(?: it|:) ", "", title)))


def _names_a_file(turn: Turn, reading: Reading) -> bool:
    """ "Put it in the oven" names no file."""
    says_so = {"save", "file", "feature", "scenario"}.intersection(reading.words)
    return GAP not in reading.lead or bool(says_so) or len(reading.text.split()) == 1


@tool(
    """save | save it | save this | save the scenario | save my work | save the changes | save the draft
    save the file | save as x.feature | save it to x.feature | save this in x.feature
    save the scenario under x.feature | x.feature | write it to x.feature | write this out as x.feature
    store it in x.feature | store the scenario as x.feature | put it in x.feature
    put this scenario into x.feature | add it to x.feature | append it to x.feature | export to x.feature
    keep it in x.feature | file it under x.feature | commit it to x.feature | record this in x.feature
    persist it as x.feature | it goes in x.feature | this belongs in x.feature | create x.feature with it
    save it in a new file called x.feature | I'm done, save it as x.feature | use x.feature instead
    no, save it as x.feature | call the file x.feature | save as … | save it as … | save to … | save it in …
    save it under the name … | store it as … | write it to the file … | save it in a file called …
    add it to the … file | put it in the … feature | save it to the … feature file | call the file …
    write it to disk | write the file | store it | store my changes | keep my changes | commit it
    persist this | ctrl s | write it back | save it back | update the file | write the changes to the file
    put it in the project | export it | I'm done | I'm finished, save it | that's all, save | we're done here
    finish | time to save | let's save it | write it out | save that as x.feature
    save this scenario to the file x.feature | save everything into x.feature | save the draft in x.feature
    write the scenario into x.feature | output it to x.feature | send it to x.feature | drop it into x.feature
    place it in x.feature | move it into x.feature | stash it in x.feature | tack it on to x.feature
    add this to the existing x.feature | include it in x.feature | file this as x.feature
    that should go into x.feature | make it x.feature | the file should be x.feature
    finish and write x.feature | publish it as x.feature | save x.feature | save under … | save this as …
    save the scenario as … | save the scenario in … | save it into … | write it to … | write it into …
    store it in … | store this under … | put it in a file named … | add the scenario to …
    append it to the … file | keep it as … | save that | save now | save changes | save my edits
    save the edit | save it again | save the update | store the scenario | store that | write the scenario out
    write my changes back | write that down | commit the change | commit my changes | persist the changes
    overwrite the original | update the feature file | put it back in its file | apply my changes to the file
    make it permanent | keep this scenario | file it | wrap it up | finalise it | that's everything | all done
    I'm finished""",
    applies=_names_a_file,
)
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


@tool(
    """open the scenario … | open scenario … | open … | open the … scenario | open the test called …
    open up the … test | edit the scenario … | edit … | edit the … scenario
    I want to edit the scenario named … | I'd like to change the … scenario | load the scenario … | load …
    load the … scenario | pull up … | pull up the … scenario | bring up the scenario …
    show me the scenario … | show the … scenario | go to the scenario … | switch to the scenario …
    switch to … | let's work on … | work on the existing scenario … | reopen … | fetch the saved scenario …
    get me the … test | modify the scenario about … | update the scenario titled … | revisit the … scenario
    let me see the saved test … | open the one about … | look at the … scenario | take me to the … scenario
    open x.feature | edit x.feature | open a scenario | open an existing scenario | edit a saved scenario
    open the existing scenario … | open the saved scenario called … | open up … | open the scenario titled …
    find and open … | load up … | load the test named … | bring up … | bring up the … scenario
    call up the scenario … | go to … | jump to the scenario … | go back to the scenario …
    retrieve the scenario … | grab the scenario … | fetch … | get the scenario called …
    select the scenario … | let's edit … | let me edit … | I want to edit … | I need to change the scenario …
    I want to work on … | I'd like to update … | change the scenario … | modify … | revise the scenario …
    rework the … scenario | tweak the scenario called … | amend the scenario … | fix the scenario …
    continue with the scenario … | show me … | view the scenario … | let's look at … | let's revisit …
    get … | let me change … | load … for editing | find the scenario … and open it | I'd like to change …""",
    applies=_names_a_scenario,
)
def open_scenario(turn: Turn, title: str = "") -> None:
    """Open a saved scenario by its title, to edit it."""
    others = [draft.title.lower() for draft in turn.state.work.others]
    if title.lower() in others:
        files.switch_to(turn, others.index(title.lower()))
    elif found := _the_one(turn, title, "open_saved"):
        files.open_saved(turn, found.file, found.line)


@tool(
    """copy the scenario … | copy the … scenario | duplicate the scenario … | duplicate … | clone the … test
    copy … | make a copy of … | make a copy of the scenario … | start from a copy of …
    base a new scenario on … | clone … | use … as a template | use the … scenario as a starting point
    write one like the scenario … | new scenario based on … | copy this scenario | duplicate it | make a copy
    clone this one | another one like this | make a variant of this | create a copy of …
    reuse the scenario … | start from the … scenario | make a new scenario from …
    make me a copy of the … scenario""",
    applies=lambda turn, reading: GAP not in reading.lead or _names_a_scenario(turn, reading),
)
def copy_scenario(turn: Turn, title: str = "") -> None:
    """Start a new scenario from a copy of a saved one."""
    if turn.draft.steps and title.lower() in ("", "this", "it", "this one", "this scenario", "current"):
        own = turn.draft.title
        files.adopt(turn, turn.draft.changed(title=own and f"{own} (copy)", origin=None))
    elif found := _the_one(turn, title, "copy_saved"):
        files.copy_saved(turn, found.file, found.line)


@tool(
    """delete the scenario … | remove the scenario called … | delete the saved scenario …
    delete the … scenario | remove the … test from the project | get rid of the scenario named …
    delete x.feature | remove the file x.feature""",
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
    """list the scenarios | list all saved scenarios | show all scenarios | what scenarios are there?
    which tests exist? | what scenarios do we already have? | show me the existing tests | browse the features
    what has been written so far? | find scenarios about … | find the scenario about …
    search the scenarios for … | which scenarios mention … | is there a scenario for …
    do we have a test about … | are there any tests for … | list the scenarios in …
    look for a scenario with … | which tests cover … | show me scenarios about … | what's in x.feature?
    list x.feature""",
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


@tool(
    """show the draft | show me the scenario | show it | show me what we have so far | what do we have so far?
    preview | print the scenario | display the gherkin | what does it look like now? | let me see the draft
    view the scenario | read it back to me | recap | where are we? | what have I written? | list my steps
    show the current steps | show | which steps are in the scenario? | show the feature file | download it
    give me the text of the scenario | review it | show me what I've got | what have we got?
    let's see the scenario | how does it look? | show the scenario | display the draft | let me see it
    print it | show me the gherkin | read me the steps
    which steps have I used? | what steps have I added? | let me see the whole scenario
    show the full scenario | show me the entire draft""",
    looks_up=True,
)
def show_draft(turn: Turn) -> None:
    """Show the scenario as it stands."""
    if turn.draft.all_steps or turn.draft.title:
        files.show(turn, "This is the scenario so far.")
    else:
        turn.say("The scenario is still empty. What should happen?")


@tool(
    """list my chats | show my drafts | what drafts do I have? | my earlier conversations
    show unfinished work | resume an earlier chat | pick up where I left off | what was I working on?
    continue my last draft | chat history""",
    for_model=False,
    looks_up=True,
)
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
