"""Decides whether a message is a command, an answer or a step, in the light of what is waiting."""

import re
from dataclasses import dataclass

from bddassist.agent.events import Call
from bddassist.agent.offers import bound, candidate_of
from bddassist.agent.operations.answers import waiting_lines, wanted_blank
from bddassist.agent.pending import Card, Confirmation, Question
from bddassist.agent.references import places, steps_like
from bddassist.agent.routing.commands import (
    ANCHORS,
    LONGEST_COMMAND,
    STEP,
    SURE,
    Command,
    best_command,
    intents,
    looks_like_a_step,
    strangers,
)
from bddassist.agent.routing.readings import Reading, is_question, plain_words, without_courtesies
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword, subject
from bddassist.agent.stories import is_document
from bddassist.agent.toolbox import TOOLS
from bddassist.agent.turn import Turn
from bddassist.agent.values import amended, mentions
from bddassist.matching.request import unquoted

ANSWERS = ("confirm", "decline", "correct", "thanks")
# As in "no, the second one".
INSTEAD_OF_NO = ("remove_step", "undo", "none_of_these", "pick", "change_step", "save")
# Meaning is a poor guide to negation, and these must never be done against the person's word.
NOT_IF_NEGATED = ("confirm", "save", "run", "run_all", "discard")
_NEGATION = re.compile(r"(?i)n[’']t\b|\b(?:not|dont|never|hold off)\b")
_FORBIDDING = re.compile(
    r"(?i)(?:do ?n[o’']?t|no need to) (?!(?:add|include|keep|use|need|want|like|think|bother)\b)"
)
_KEEPING = re.compile(r"(?i)keep\b(?!.*\bout\b)|.*\b(?:stays?|alone)$")
_REGRET = re.compile(r"(?i)(?!.*\b(?:undo|back|revert)\b).*\b(?:(?:wh)?oops|mistake|wrong)\b")
_NO = re.compile(r"(?i)\b(?:no|nope|nah)\b")
_AGREEING = re.compile(
    r"(?i)why not|not bad|can[’']?t argue|no (?:problem|objection|complaint|change|worries|doubt)"
)
_JOINT = re.compile(r"(?i)\s*(?:[,.;!]\s+(?:and\s+)?|\s+and\s+|\n\s*|\s+[-–—]\s+|\s+(?=(?:then|but)\s))")
_INSTEAD = re.compile(r"(?i)^(?:no|nope)[ ,]+(?=(?:the|it|he|she|they|there|I|we)\b)|,? instead\W*$")
_EDITING = re.compile(
    r"(?i)^(?:change|update|correct|fix|make(?! sure))\b|\b(?:instead of|rather than|(?<=, )not)\b"
)
_CHANGE_TO = re.compile(r"(?i)^(?:change|update|correct|fix) (.+?) to ")
_NAMED = re.compile(r"(?i).*\b(?:one|test|case|scenario|it),? (?:called|named|(?:en)?titled):? (.+?)[.?]?")
YES = frozenset({"yes", "y", "yeah", "yep", "yup", "ok", "okay", "sure", "confirm"})
MOST_JOINTS = 4
BEYOND_DOUBT = 0.75


@dataclass(frozen=True)
class Route:
    call: Call
    rest: str = ""  # words that ask for something more, to be routed when this is done
    is_sure: bool = True  # if not, a language model may know better


def route(turn: Turn, message: str) -> Route:
    if claimed := next((tool for tool in TOOLS.values() if tool.claims(turn, message)), None):
        return Route(claimed.call(Reading(message, message, message)))
    plain = without_courtesies(message)
    keyword, rest = split_keyword(plain, turn.project.language)
    if keyword == "but" and (amendment := _amendment(turn, rest, None)):
        return amendment
    if keyword:
        return _after_keyword(turn, keyword, rest) or Route(_step(plain))
    if _is_known_value(turn, message):
        return Route(_correction(message))
    if several := _first_of_several(turn, plain):
        return several
    command = None if _is_gherkin(message) else best_command(turn, message)
    if amendment := _amendment(turn, plain, command):
        return amendment
    if command and command.name == "confirm" and waiting_lines(turn) and not _is_a_plain_yes(turn, command):
        command = None
    if command and command.name == "correct" and _is_an_order(turn, command.reading.text):
        return route(turn, command.reading.text)
    answer = None if is_question(message) and message.endswith("?") else _answer(turn, message)
    if command and (not answer or command.name == "correct" or _is_no_answer(turn, command)):
        return Route(_call(turn, command))
    return Route(answer) if answer else _no_command(turn, message)


def _amendment(turn: Turn, message: str, command: Command | None) -> Route | None:
    """A new value for the card outweighs the verdict before it, as in "yes, with 9" and "wrong, 6"."""
    offer = turn.pending.line.offer if isinstance(turn.pending, Card) else None
    if not offer or offer.missing or "\n" in message or len(message) > LONGEST_COMMAND:
        return None
    is_answer = command is None or command.name in ANSWERS
    if command and command.is_sure and not is_answer and command.name != "set_title":
        return None
    old, words_of = candidate_of(turn, offer), intents(turn).words_of
    fillers = set().union(*(words_of[name] for name in ("confirm", "decline", "correct"))) - {"2"}
    marks = {"2", "should", "must", "not", *(blank.label for blank in offer.blanks)}
    for word in re.finditer(r"\S+", message):
        verdict, remark = message[: word.start()], message[word.start() :]
        new = amended(turn, old, remark) if marks.intersection(plain_words(remark)) else None
        values = [value for value in new.values if value not in old.values] if new else []
        if values and not any(value.doubtful or fillers & {*str(value.text).split()} for value in values):
            if not command and verdict and "," not in verdict and turn.match(message).status == "ready":
                return None  # "wait 5 minutes" is another step
            return Route(Call(tool="correct", arguments={"message": remark}))
        is_filler = fillers.issuperset(plain_words(word[0])) or (
            word[0][-1] == "," and mentions(word[0], old)
        )
        if not (is_answer and is_filler) or re.match(r"(?i)not \S+$", remark):
            break
    return None


def _is_no_answer(turn: Turn, command: Command) -> bool:
    """Any name or adjective is a little like some command, so one that is asked for needs no quotes."""
    words = set(command.reading.words)
    if command.name == "confirm" and not words & (ANCHORS | YES):
        return False  # there is nothing to confirm yet, so "done" or "good" is the answer
    return command.is_sure and (bool(words & ANCHORS) or not strangers(turn, command))


def _is_an_order(turn: Turn, text: str) -> bool:
    """What follows an "oops" or an "actually" is not always a value."""
    command = best_command(turn, text) if text and not wanted_blank(turn) else None
    return bool(command and command.is_sure and command.name not in (*ANSWERS, "pick", "show_help"))


def _no_command(turn: Turn, message: str) -> Route:
    if is_document(message) or len(message) > LONGEST_COMMAND:
        return Route(_step(message))
    if not re.search(r"\w", message) or (is_question(message) and message.endswith("?")):
        return _not_understood(message)
    status = turn.match(message).status
    if status == "missing" and not turn.draft.steps and (named := _NAMED.fullmatch(message)):
        return Route(Call(tool="new_scenario", arguments={"title": unquoted(named[1])}))
    if status != "ready" and _names_an_old_value(turn, message):
        return Route(_correction(message))
    if edit := _edit_of_a_step(turn, message):
        return Route(edit)
    if _INSTEAD.search(message) and (turn.draft.steps or waiting_lines(turn)):
        return Route(_correction(message, _INSTEAD.sub("", without_courtesies(message))))
    if waiting_lines(turn) and (len(message.split()) <= 2 or (status != "ready" and not subject(message))):
        return Route(_correction(message), is_sure=len(message.split()) <= 3)
    is_step = status == "ready" or looks_like_a_step(turn, message)
    if is_step or (status == "ask" and not message.endswith("?")):
        return Route(_step(message), is_sure=is_step)
    return _not_understood(message)


def _names_an_old_value(turn: Turn, message: str) -> bool:
    """As "it's Bo, not Eli" and "set the minutes to 15" do."""
    plain = without_courtesies(message)
    if not re.search(r"(?i)^(?:change|set|swap|replace) |,? not |^[A-Z]\w+ should be (?-i:[A-Z])", plain):
        return False
    olds = filter(None, (bound(turn, step) for step in turn.draft.steps))
    return not turn.pending and any(mentions(plain, old) and amended(turn, old, plain) for old in olds)


def _edit_of_a_step(turn: Turn, message: str) -> Call | None:
    """ "Change the time to 17 minutes" edits the step that has it, unless that step says change too."""
    plain = without_courtesies(message)
    verb = _EDITING.search(plain)
    if not verb or turn.pending:
        return None
    for text in (message, _CHANGE_TO.sub(r"\1 is ", plain)):  # a step tells how things are
        same = steps_like(turn, text, turn.draft.steps)
        if same and verb[0].lower() not in turn.draft.steps[same[-1]].text.lower():
            return Call(tool="change_step", arguments={"step": f"step {same[-1] + 1}", "text": text})
    return None


def _is_gherkin(message: str) -> bool:
    return message.lower().startswith(("scenario", "feature", "@", "#", "background:")) and "\n" in message


def _not_understood(message: str) -> Route:
    return Route(Call(tool="not_understood", arguments={"message": message}), is_sure=False)


def _step(text: str) -> Call:
    return Call(tool=STEP, arguments={"text": text})


def _correction(message: str, text: str = "") -> Call:
    return Call(tool="correct", arguments={"message": message, "text": text or message})


def _call(turn: Turn, command: Command) -> Call:
    name, reading = command.name, command.reading
    if _is_said_against(command):
        return Call(tool="decline")
    if name == "confirm" and isinstance(turn.pending, Confirmation) and not _is_a_plain_yes(turn, command):
        return Call(tool="ask_again")
    if isinstance(turn.pending, Confirmation) and turn.pending.action == name and not reading.text:
        return Call(tool="decline" if _NO.search(reading.lead) else "confirm")
    return command.tool.call(reading)


def _is_said_against(command: Command) -> bool:
    """ "Don't save" and "keep step 2" name a command in order to refuse it."""
    name, lead = command.name, command.reading.lead
    said = _AGREEING.sub("", lead)
    return bool(
        (name in NOT_IF_NEGATED and (_NEGATION.search(said) or (name == "confirm" and _NO.search(said))))
        or (_FORBIDDING.match(lead) and not command.tool.looks_up and name != "correct")
        or (name == "remove_step" and _KEEPING.match(lead))
    )


def _is_a_plain_yes(turn: Turn, command: Command) -> bool:
    """Any odd word is a little like a yes. A step can be undone, so it takes less than a write or a run."""
    words = intents(turn).respelt(command.reading.words)
    unknown = strangers(turn, command)
    is_familiar = unknown * 2 <= len(words) and (
        not unknown or not ANCHORS.intersection(words) or command.is_sure
    )
    if isinstance(turn.pending, Confirmation):
        return command.score >= (SURE if is_familiar else BEYOND_DOUBT)
    return is_familiar or command.is_sure


def _after_keyword(turn: Turn, keyword: str, rest: str) -> Route | None:
    """ "And save it" goes on from the last command. After Given or When it is always a step."""
    if keyword in ("given", "when"):
        return None
    if keyword == "and" and (tool := next((t for t in TOOLS.values() if t.claims(turn, rest)), None)):
        return Route(tool.call(Reading(rest, rest, rest)))
    command = best_command(turn, rest)
    if command is None or not command.is_sure or command.name in (STEP, *ANSWERS):
        return None
    words = command.reading.words
    is_order = ANCHORS.intersection(words) or words == ("save",) or command.name == "add_example"
    if (
        not is_order
        or subject(command.reading.lead)
        or turn.match(rest, TYPES.get(keyword)).status == "ready"
    ):
        return None
    return _first_of_several(turn, rest) or Route(_call(turn, command))


def _first_of_several(turn: Turn, message: str) -> Route | None:
    """As in "yes, and save it" or "new scenario: Returns. Given …"."""
    if _is_gherkin(message):
        return None
    for joint in list(_JOINT.finditer(quotes_hidden(message)))[:MOST_JOINTS]:
        left, right = message[: joint.start()], message[joint.end() :]
        first = best_command(turn, left) if right else None
        if first is None or not first.is_sure or first.name in (STEP, "correct", "thanks", "set_story"):
            continue
        keyword, rest = split_keyword(right)
        if first.name == "confirm" and keyword == "but":
            whole = best_command(turn, message)
            return None if whole and whole.name == "keep_some" else route(turn, rest)
        second = best_command(turn, rest) if keyword not in ("given", "when") else None
        if second and second.reading.words == ("2",):
            continue  # "no, six" is a value, not the sixth alternative
        if second and second.is_sure:
            if one := _one_wish(turn, first, second):
                return one
            if first.name == "confirm" and second.name in ("correct", "decline", "pick"):
                return Route(_call(turn, second))
            is_aside = not turn.pending or (first.name == "decline" and second.name in INSTEAD_OF_NO)
            if first.name in ANSWERS and is_aside and second.name not in ANSWERS:
                return route(turn, rest)
            if _are_two(turn, first, second):
                return Route(_call(turn, first), rest)
        elif _steps_follow(turn, first, joint[0], right):
            return Route(_call(turn, first), f"and {right}" if "and" in joint[0] else right)
    return None


def _one_wish(turn: Turn, first: Command, second: Command) -> Route | None:
    """One part may only give the reason for the other, or amend it. Doing both would change too much."""
    left, right = first.reading.message, second.reading.message
    if second.name in ANSWERS:
        return None
    if _is_a_regret(first) or (first.name == "undo" and "scratch" in first.reading.words):
        return route(turn, right)  # "oops, remove step 2"
    if _is_a_regret(second) and first.name not in ANSWERS:
        return Route(_call(turn, first))  # "remove step 2, it was a mistake"
    if (first.name, second.name) == ("change_step", "remove_step") and not first.reading.text:
        step = right if places(right, len(turn.draft.steps)) else left
        return Route(Call(tool="remove_step", arguments={"step": step}))  # "step 1 is wrong, remove it"
    asked, file = turn.pending, second.reading.text
    if isinstance(asked, Confirmation) and asked.action == second.name == "save" and first.name == "confirm":
        return None if f" {file}" in asked.question else route(turn, right)  # "yes, in other.feature"
    return None


def _is_a_regret(command: Command) -> bool:
    """By itself, "oops" or "that was a mistake" asks for an undo."""
    return command.name == "undo" and bool(_REGRET.match(command.reading.message))


def _are_two(turn: Turn, first: Command, second: Command) -> bool:
    """ "Yes, save it" is one answer, and "start a scenario and call it X" one wish."""
    one, other = _call(turn, first).tool, _call(turn, second).tool
    return one != other and other not in ANSWERS and (one, other) != ("new_scenario", "set_title")


def _steps_follow(turn: Turn, first: Command, joint: str, right: str) -> bool:
    if _is_a_regret(first) or first.name in (
        "decline",
        "add_table",
        "add_text_block",
        "add_example",
        "add_background",
        "set_description",
    ):
        return False
    if first.name == "confirm" and "and" in joint:
        return turn.match(right).status != "missing"
    return "\n" in joint or (split_keyword(right)[0] in TYPES and first.name != "change_step")


def _is_known_value(turn: Turn, message: str) -> bool:
    """ "Off" or "run" may be just the value that was asked for."""
    blank = wanted_blank(turn)
    if blank is None or message.lower() in ("yes", "no"):
        return False
    known = (*blank.choices, *blank.seen, "true", "false")
    is_labelled = re.match(rf"(?i){re.escape(blank.label)}\s*[:=]", message)
    return (
        message.lstrip("+").isdigit() or bool(is_labelled) or message.casefold() in map(str.casefold, known)
    )


def _answer(turn: Turn, message: str) -> Call | None:
    if isinstance(question := turn.pending, Question):
        if not TOOLS[question.call.tool].applies(turn, Reading(message, message, message)):
            return None
        return question.call.changed(arguments={**question.call.arguments, question.argument: message})
    return _correction(message) if wanted_blank(turn) else None
