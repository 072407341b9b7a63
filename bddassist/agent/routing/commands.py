"""The command that some words most likely are, if they are not better taken as a step."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from bddassist.agent import tools  # noqa: F401  (fills TOOLS)
from bddassist.agent.routing.intents import Intents
from bddassist.agent.routing.readings import FILE, GAP, TAG, Reading, cue, is_question, plain_words, readings
from bddassist.agent.sentences import subject
from bddassist.agent.toolbox import TOOLS, Tool
from bddassist.agent.turn import Turn
from bddassist.matching.numbers import read_number
from step_index.search.encoder import Encoder

STEP = "add_steps"
RUN = "run"  # which answers "does it pass?"
BY_TITLE = ("open_scenario", "copy_scenario", "delete_scenario")
SURE = 0.5
LIKELY = 0.3
LONGEST_COMMAND = 1500
# Words with which a message speaks of the chat's own things, or asks the assistant something.
OWN_THINGS = frozenset(
    {"scenario", "scenarios", "step", "steps", "draft", "outline", "example", "examples", FILE, TAG}
)
ANCHORS = OWN_THINGS | {"feature", "it", "this", "that", "what", "which", "how", "why", "you"}
OWN_SUBJECTS = ANCHORS | {
    *("one", "option", "suggestion", "alternative", "choice", "none", "neither", "nothing", "everything"),
    *("title", "name", "story", "rule", "description", "background", "tag", "line", "number", "value"),
    *("i", "we", "all", "x"),
}
THIRD_PERSON = frozenset({"the", "a", "an", "he", "she", "they", "every", "each"})
_NUMBERED = re.compile(r"(?<!second )(?<!last )\b(?:step|line|example|row) 2$")
_lock = threading.Lock()


@dataclass(frozen=True)
class Command:
    tool: Tool
    reading: Reading
    score: float

    @property
    def name(self) -> str:
        return self.tool.name

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE


def intents(turn: Turn) -> Intents:
    with _lock:
        return _intents(turn.workspace.encoder)


@cache
def _intents(encoder: Encoder) -> Intents:
    return Intents({name: tool.phrasings for name, tool in TOOLS.items() if tool.phrasings}, encoder)


def best_command(turn: Turn, message: str) -> Command | None:
    if not plain_words(message) or len(message.partition("\n")[0]) > LONGEST_COMMAND:
        return None
    known = intents(turn)
    ways = [way for way in readings(message, known.cues, known.tails) if "\n" not in way.lead]
    titled = list(_by_title(turn, ways[0].message)) if ways else []
    ways += [way for way in titled if way not in ways]
    scores = known.scores([reading.words for reading in ways])
    asks = is_question(message)  # and must then change nothing
    commands = [
        Command(TOOLS[name], reading, score + _expected(turn, name, reading))
        for reading, row in zip(ways, scores, strict=True)
        for name, score in row.items()
        if score > 0.1 and _fits(name, reading, known) and (not asks or TOOLS[name].looks_up or name == RUN)
    ]
    commands = [each for each in commands if each.name in BY_TITLE or each.reading not in titled]
    ranked = sorted(
        (each for each in commands if each.score >= LIKELY), key=lambda each: -_merit(each, known)
    )
    best = next((each for each in ranked if each.tool.applies(turn, each.reading)), None)
    if best and best.is_sure and best.reading in titled:
        return best
    return None if best is None or _is_a_step(turn, best, scores[0][STEP], known) else best


def _by_title(turn: Turn, message: str) -> Iterator[Reading]:
    """A saved scenario's title, spelt just as it is there, is free text wherever it stands."""
    titles = (scenario.name for each in turn.project.features for _, scenario in each.all_scenarios())
    title = max((each for each in titles if " " in each and each in message), key=len, default="")
    if title and not message.startswith(title) and message[message.index(title) - 1] == " ":
        lead = message.replace(title, GAP, 1)
        if not re.search(r"(?i):|called|named|titled", lead):  # marked already, perhaps for a new scenario
            yield Reading(message, lead, title, is_marked=True)


def _is_a_step(turn: Turn, command: Command, step_score: float, known: Intents) -> bool:
    reading = command.reading
    words = known.respelt(reading.words)
    if is_question(reading.message):
        return False
    if _is_narration(reading, known):
        return True
    if GAP in words and (OWN_THINGS.intersection(words) or ("line", "about") in pairwise(words)):
        return False  # the matcher would find the step inside "change step 2 to bake for 15 minutes"
    if turn.pending and _is_a_plain_answer(command, words, known):
        return False
    unknown = sum(word not in _command_words(known) for word in words)
    if command.name == "set_story" and not unknown:
        return False  # it looks for steps in the text itself
    is_addressed = bool(ANCHORS.intersection(words))
    if command.is_sure and not unknown and (is_addressed or (len(words) <= 2 and GAP not in words)):
        return False
    is_expected = bool(OWN_THINGS.intersection(words)) or _expected(turn, command.name, reading) > 0
    if not is_expected:
        # Each word that no command uses is likely to be the product's, and all the more as an object.
        objects = [noun for word, noun in pairwise(words) if word in ("the", "a", "an", "my")]
        has_object = not is_addressed and not known.words_of[command.name].issuperset(objects)
        if has_object or command.score < LIKELY + 0.1 + 0.2 * (unknown + (GAP in words)):
            return True
    if "\n" in reading.message:
        return False
    status = turn.match(reading.message).status
    is_doubtful = not command.is_sure and not is_expected
    return step_score > command.score or status == "ready" or (status == "ask" and is_doubtful)


def _is_a_plain_answer(command: Command, words: tuple[str, ...], known: Intents) -> bool:
    """In its own words alone, as "fine with me" and "should be six" are."""
    is_answer = command.name in ("confirm", "decline") or (
        command.name == "correct" and ("2" in words or read_number(command.reading.text) is not None)
    )
    return is_answer and command.is_sure and known.words_of[command.name].issuperset(words)


def strangers(turn: Turn, command: Command) -> int:
    """How many of its words no phrasing of that command has."""
    return _strangers(command.name, command.reading, intents(turn))


def looks_like_a_step(turn: Turn, message: str) -> bool:
    return intents(turn).scores([plain_words(message)])[0][STEP] >= LIKELY and not message.endswith("?")


@cache
def _command_words(known: Intents) -> frozenset[str]:
    return frozenset().union(*(words for name, words in known.words_of.items() if name != STEP))


def _fits(name: str, reading: Reading, known: Intents) -> bool:
    """A tool is given only the kinds of argument that its phrasings show."""
    marks = {GAP, FILE, TAG}.intersection(reading.words)
    if GAP not in marks or not marks <= known.words_of[name]:
        return marks <= known.words_of[name] and name != STEP
    if reading.is_marked:
        return True
    before, _, after = reading.lead.partition(GAP)
    if cue(before) != "," and (cue(before), bool(after)) not in known.cues_of[name]:
        return False
    if re.search(r"\d\s*$", before) and not _NUMBERED.search(" ".join(plain_words(before))):
        return False  # the number belongs to the free text, as in "make the second step 3 rolls"
    if len(plain_words(before)) == 1:  # one word is too little to go by, unless it is just the word
        return (known.respelt(reading.words), name) in known.examples
    return (
        len(reading.words) > 3
        or bool(OWN_THINGS.intersection(reading.words))
        or not _strangers(name, reading, known)
    )


def _merit(command: Command, known: Intents) -> float:
    """Words that the tool has no use for belong in the free text, but free text can hide anything."""
    reading = command.reading
    gap = 0.1 if reading.is_marked else -0.1 if GAP in reading.lead else 0
    return (
        command.score
        + gap
        + 0.02 * len(reading.words)
        - (0.15 if GAP in reading.lead else 0.08) * _strangers(command.name, reading, known)
    )


def _strangers(name: str, reading: Reading, known: Intents) -> int:
    return sum(word not in known.words_of[name] for word in known.respelt(reading.words))


def _expected(turn: Turn, name: str, reading: Reading) -> float:
    """A file's name, a tag, or a step that waits for its answer leaves few things that can be meant."""
    if {FILE, TAG}.intersection(reading.words):
        return 0.2
    return 0.1 if name in ("confirm", "decline") and turn.pending else 0


def _is_narration(reading: Reading, known: Intents) -> bool:
    """ "The user deletes the last row" and "I save the file" tell what happens; they ask for nothing."""
    words = known.respelt(reading.words)
    if len(words) < 3 or any(words == each for each, name in known.examples if name != STEP):
        return False
    if words[0] in ("i", "we"):
        if ("step", "2") in pairwise(words):
            return False
        openings = {each[1:2] for each, name in known.examples if name != STEP and each[0] in ("i", "we")}
        return words[1:2] not in openings
    if words[0] not in THIRD_PERSON and not (
        re.match(r"[A-Z\"]", reading.lead) and words[0] not in known.vocabulary
    ):
        return False
    told = reading.message if GAP in words[:3] and not reading.is_marked else reading.lead.replace(GAP, "X")
    return subject(told) not in (None, *OWN_SUBJECTS)
