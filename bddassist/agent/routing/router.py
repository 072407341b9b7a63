"""Decides whether a message is a command, an answer or a step, and leaves the rest to the language model."""

import re
import threading
from dataclasses import dataclass
from functools import cache

from bddassist.agent import tools  # noqa: F401  (fills TOOLS)
from bddassist.agent.events import Call
from bddassist.agent.operations.answers import waiting_lines
from bddassist.agent.pending import Confirmation, Question
from bddassist.agent.routing.intents import Intents
from bddassist.agent.routing.readings import (
    FILE,
    GAP,
    TAG,
    Reading,
    plain_words,
    readings,
    without_courtesies,
)
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword, subject
from bddassist.agent.stories import is_document
from bddassist.agent.toolbox import TOOLS, Tool
from bddassist.agent.turn import Turn
from step_index.search.encoder import Encoder

STEP = "add_steps"
SURE = 0.62
LIKELY = 0.33
LONGEST_COMMAND = 600
# Words with which a message speaks of the chat's own things, or asks the assistant something.
OWN_THINGS = frozenset(
    {"scenario", "step", "steps", "draft", "outline", "example", "examples", "feature", FILE, TAG}
)
ANCHORS = OWN_THINGS | {"it", "this", "that", "what", "which", "how", "why", "you"}
OWN_SUBJECTS = ANCHORS | {
    *(
        "i",
        "we",
        "one",
        "option",
        "suggestion",
        "alternative",
        "choice",
        "none",
        "neither",
        "nothing",
        "everything",
    ),
    *(
        "title",
        "name",
        "story",
        "rule",
        "description",
        "background",
        "tag",
        "line",
        "number",
        "value",
        "all",
        "x",
    ),
}
_NEGATED = re.compile(
    r"(?i)\b(?:do\s?n[o’']?t|never|not (?:yet|now|ready)|rather not|no need|hold off)\b|^(?:no|nope|nah)\b"
)
_JOINT = re.compile(r"(?i)\s*(?:[,.;!]\s+(?:and\s+)?|\s+and\s+|\n\s*|\s+(?=then\s))")
_lock = threading.Lock()


@dataclass(frozen=True)
class Route:
    call: Call
    rest: str = ""  # words that ask for something more, to be routed when this is done
    is_sure: bool = True  # if not, a language model may know better


@dataclass(frozen=True)
class Command:
    tool: Tool
    reading: Reading
    score: float


def route(turn: Turn, message: str) -> Route:
    keyword, rest = split_keyword(without_courtesies(message), turn.project.language)
    if claimed := next((tool for tool in TOOLS.values() if tool.claims(turn, message)), None):
        return Route(claimed.call(Reading(message, message, message)))
    if keyword:
        return _after_keyword(turn, keyword, rest) or Route(_step(without_courtesies(message)))
    if several := _first_of_several(turn, message):
        return several
    command = _command(turn, message)
    if command and (command.score >= SURE or not _awaits_words(turn)) and not _is_known_value(turn, message):
        return Route(_call(turn, command), is_sure=command.score >= SURE or command.tool.name == STEP)
    if answer := _answer(turn, message):
        return Route(answer)
    if command:
        return Route(_call(turn, command), is_sure=False)
    if is_document(message) or len(message) > LONGEST_COMMAND or turn.match(message).status == "ready":
        return Route(_step(message))
    if waiting_lines(turn) and len(message.split()) <= 3:
        return Route(Call(tool="correct", arguments={"message": message, "text": message}))
    is_step = intents(turn).scores([plain_words(message)])[0][STEP] >= LIKELY and not message.endswith("?")
    if is_step or turn.match(message).status == "ask":
        return Route(_step(message), is_sure=is_step)
    return Route(Call(tool="not_understood", arguments={"message": message}), is_sure=False)


def intents(turn: Turn) -> Intents:
    with _lock:
        return _intents(turn.workspace.index.encoder, len(TOOLS))


@cache
def _intents(encoder: Encoder, tool_count: int) -> Intents:
    return Intents({name: tool.phrasings for name, tool in TOOLS.items() if tool.phrasings}, encoder)


def _step(text: str) -> Call:
    return Call(tool=STEP, arguments={"text": text})


def _call(turn: Turn, command: Command) -> Call:
    name, reading = command.tool.name, command.reading
    if name in ("confirm", "save", "run", "run_all", "discard", "undo") and _NEGATED.search(reading.lead):
        is_idiom = reading.words in {plain_words(text) for text in command.tool.phrasings}
        is_correction = (
            name in ("save", "undo", "discard")
            and not re.search(r"(?i)\bno\w+|n[’']t|\bnever", reading.lead[3:])
            and (reading.text or name != "save")
        )
        if not is_idiom and not is_correction:
            return Call(tool="decline")
    if isinstance(turn.pending, Confirmation) and turn.pending.action == name and not reading.text:
        return Call(tool="confirm")
    return command.tool.call(reading)


def _after_keyword(turn: Turn, keyword: str, rest: str) -> Route | None:
    """ "And save it" goes on from the last command. After Given or When it is always a step."""
    if keyword in TYPES and keyword != "then":
        return None
    command = _command(turn, rest)
    if (
        command is None
        or command.score < SURE
        or command.tool.name in (STEP, "confirm", "decline", "correct")
    ):
        return None
    is_order = ANCHORS.intersection(command.reading.words) or command.reading.words == ("save",)
    if not is_order or subject(rest) or turn.match(rest, TYPES.get(keyword)).status == "ready":
        return None
    return _first_of_several(turn, rest) or Route(_call(turn, command))


def _first_of_several(turn: Turn, message: str) -> Route | None:
    """As in "yes, and save it" or "new scenario: Returns. Given …"."""
    message = without_courtesies(message)
    for joint in list(_JOINT.finditer(quotes_hidden(message)))[:4]:
        left, right = message[: joint.start()], message[joint.end() :]
        first = _command(turn, left) if right else None
        if first is None or first.score < SURE or first.tool.name in (STEP, "correct", "thanks"):
            continue
        if first.tool.name == "set_story" or left.lower().startswith(("scenario:", "feature:")):
            continue
        keyword, rest = split_keyword(right)
        second = _command(turn, rest if keyword == "then" else right)
        if keyword == "but" and first.tool.name == "confirm":
            return route(turn, rest)
        if (
            second
            and first.tool.name in ("confirm", "decline")
            and second.tool.name in ("correct", "decline")
        ):
            return Route(_call(turn, second)) if first.tool.name == "confirm" else None
        if second and second.score >= SURE and _are_two(turn, first, second):
            return Route(_call(turn, first), rest if keyword == "then" else right)
        goes_on = "\n" in joint[0] or keyword in TYPES or (first.tool.name == "confirm" and "and" in joint[0])
        if goes_on and second is None:
            return Route(_call(turn, first), right)
    return None


def _are_two(turn: Turn, first: Command, second: Command) -> bool:
    """ "Yes, save it" is one answer, and "start a scenario and call it X" one wish."""
    one, other = _call(turn, first).tool, _call(turn, second).tool
    if one == "decline" and other in (
        "remove_step",
        "discard",
        "undo",
        "none_of_these",
        "pick",
        "change_step",
    ):
        return False
    return one != other and other not in ("confirm", "decline", "thanks", "correct")


def _command(turn: Turn, message: str) -> Command | None:
    """The likeliest command, unless the words are better taken as a step."""
    if len(message) > LONGEST_COMMAND * 10 or not plain_words(message):
        return None
    known = intents(turn)
    ways = readings(message, known.cues, known.tails)
    scores = known.scores([reading.words for reading in ways])
    commands = [
        Command(TOOLS[name], reading, score)
        for reading, row in zip(ways, scores, strict=True)
        for name, score in row.items()
        if score >= LIKELY and _fits(TOOLS[name], reading, known) and TOOLS[name].applies(turn, reading)
    ]
    best = max(commands, key=_merit, default=None)
    if best is None or _is_narration(best.reading, known):
        return None
    words = known.respelt(best.reading.words)
    is_plain = best.score >= SURE and known.vocabulary.issuperset(words)
    if is_plain and (ANCHORS.intersection(words) or (GAP not in words and len(words) <= 2)):
        return best
    if scores[0][STEP] > best.score or (
        turn.match(ways[0].message).status == "ready" and not _overrules(best)
    ):
        return None
    return best


def _merit(command: Command) -> float:
    """Of two good readings, prefer the one that leaves less to the free text, or whose text is set off."""
    reading = command.reading
    hidden = len(reading.text.split()) if GAP in reading.lead and not reading.is_marked else 0
    return min(command.score, 0.9) + 0.02 * len(reading.words) - 0.15 * bool(hidden) + 0.1 * reading.is_marked


def _overrules(command: Command) -> bool:
    """The matcher finds the step inside "change step 2 to bake for 15 minutes", and is right to."""
    return GAP in command.reading.lead and bool(OWN_THINGS.intersection(command.reading.words))


def _fits(tool: Tool, reading: Reading, known: Intents) -> bool:
    if "\n" in reading.lead:
        return False
    if GAP in reading.lead:
        return any(GAP in text for text in tool.phrasings)
    return tool.name != STEP


def _is_narration(reading: Reading, known: Intents) -> bool:
    """ "The user deletes the last row" and "I save the file" tell what happens; they ask for nothing."""
    words = known.respelt(reading.words)
    if words in known.examples or len(words) < 3:
        return False
    if words[0] in ("i", "we"):
        openings = {
            each[1]
            for each, name in zip(known.examples, known.labels, strict=True)
            if name != STEP and each[0] in ("i", "we") and each[1:]
        }
        return words[1] not in openings
    is_third_person = (
        words[0] in ("the", "a", "an", "he", "she", "they", "every", "each")
        or words[0] not in known.vocabulary
    )
    doer = subject(reading.lead.replace(GAP, "X")) if is_third_person else None
    return doer is not None and doer not in OWN_SUBJECTS


def _awaits_words(turn: Turn) -> bool:
    return isinstance(turn.pending, Question) or any(line.missing for line in waiting_lines(turn))


def _is_known_value(turn: Turn, message: str) -> bool:
    """ "Off" or "run" may be just the value that was asked for."""
    for line in waiting_lines(turn):
        if line.missing and message.lower() not in ("yes", "no"):
            blank = line.offers[0].blanks[line.missing[0]]
            return message.casefold() in map(str.casefold, blank.choices + blank.seen) or message.isdigit()
    return False


def _answer(turn: Turn, message: str) -> Call | None:
    if isinstance(question := turn.pending, Question):
        if not TOOLS[question.call.tool].applies(turn, Reading(message, message, message)):
            return None
        return question.call.changed(arguments={**question.call.arguments, question.argument: message})
    return (
        Call(tool="correct", arguments={"message": message, "text": message}) if _awaits_words(turn) else None
    )
