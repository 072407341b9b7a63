"""Asking for a step that the project lacks, and improving its wording before the yes."""

import re
from typing import Any

from bddassist.agent.operations import proposing, steps
from bddassist.agent.operations.proposing import NewSteps
from bddassist.agent.pending import Question
from bddassist.agent.requests import read_lines
from bddassist.agent.routing.readings import Reading, plain_words, without_courtesies
from bddassist.agent.sentences import TYPES, quotes_hidden, split_keyword
from bddassist.agent.toolbox import tool, use
from bddassist.agent.turn import Turn
from bddassist.matching.request import unquoted
from step_index.errors import UserError

LONGEST_MESSAGE = 1500
# Words that leave no doubt that the step is to be made, where "a new step" may just mean one more.
_TO_BE_MADE = (
    r"propos\w+|suggest\w*|request|define|create|invent|make up|stubs?|prototypes?|placeholder|skeleton"
    r"|missing|pending|developers?|devs?|programmers?|definition|implement\w*|custom|brand|exists?|lacks?"
    r"|no (?:such )?step|not have"
)
_ABOUT_A_STEP = re.compile(
    rf"(?=.*\b(?:steps?|stubs?|prototypes?)\b).*\b(?:{_TO_BE_MADE}|new)\b"
    r"|(?:propose|stub)(?: (?:it|this|that|them))?$"
    r"|.*\b(?:dev\w+|programmers?) (?:for|to (?:implement|write|create))$"
)
_ASKING = (
    "a an the i we our you me us it this that there is are do does not no none such of these those them they "
    "fit fits match matches yet so need needs want would like lets can could have has add make up write ask "
    "for to as one new step steps out and please let be here my own given when then check action project "
    "which in wording with says saying reads register file record put down get nothing should must will "
    "needed required wanted"
)
_WORD = re.compile(rf"{_TO_BE_MADE}|{_ASKING.replace(' ', '|')}")
# Where the asking may end and the step begin, the surest first.
_JOINTS = (
    re.compile(r"\s*(?::|\s[-–—=]+>?\s|\n)\s*"),
    re.compile(r"(?i)[,.]?\s+(?=[\"“']?(?:given|when|then)\s(?!steps?\b))"),
    re.compile(r"(?i),?\s+(?:for|saying|(?:that|which) (?:says|reads)|where|called|like)\s+|\s+(?=[\"“])"),
)
_STEP_FIRST = re.compile(
    r"(?i)(propose|suggest|request|create|define|add) (.+) (as an? [\w ]{0,9}st(?:ep|ub))\.?"
)
_COMMENT = re.compile(
    r"(?i)(?:^|[\s.,;(]+)(?:(?:add|leave|with) (?:an?|the|this) )?"
    r"(?:(?:comment|note|remark)(?: (?:for|to) (?:the )?\w+)?\s*(?::|saying)"
    r"|tell the dev\w+(?: that|:)?)\s*"
)
_AMENDMENTS = {
    "names": r"(?:call|(?:re)?name) (?:them|(?:the )?(?:values?|parameters?))(?: to| as|:)? (?P<text>.+)",
    "renaming": r"(?:rename|call) (?:the (?:value|parameter) )?<?(?P<old>\w+)>? (?:to |as )?(?P<text>.+)",
    "values": r"(?:make|let|turn) (?P<text>.+?) (?:(?:into |be )?an? (?:value|parameter|variable)|vary)",
    "code": r"(?:show|let me see)(?: me)? the (?:code|stub|diff)(?P<text>)",
}


def _parts(message: str) -> tuple[str, str] | None:
    """The words that ask for a new step, if that is all they do, and the words of the step."""
    message = without_courtesies(message)
    cuts = [
        (message[: at.start()], message[at.end() :]) for joint in _JOINTS for at in joint.finditer(message)
    ]
    cuts += [(f"{found[1]} {found[3]}", found[2])] if (found := _STEP_FIRST.fullmatch(message)) else []
    for lead, text in [(message, ""), *cuts]:
        words = plain_words(lead)
        is_order = not re.match(r"given|when|then|and|is there|are there|do we|does|which", " ".join(words))
        if is_order and _ABOUT_A_STEP.match(" ".join(words)) and all(map(_WORD.fullmatch, words)):
            return " ".join(words), text
    return None


def _asks_in_plain_words(turn: Turn, message: str) -> bool:
    """A project's own steps may speak of stubs and steps too."""
    return (
        len(message) <= LONGEST_MESSAGE
        and bool(_parts(message))
        and not turn.project.bind(None, message).definition
    )


def _speaks_of_a_new_step(turn: Turn, reading: Reading) -> bool:
    return bool(_ABOUT_A_STEP.match(" ".join(reading.words))) and "2" not in reading.words


@tool(applies=_speaks_of_a_new_step)
def propose_step(turn: Turn, text: str = "", step: str = "") -> None:
    """Ask the developers for a new step that the project lacks. Pass the person's own words for it."""
    comment = ""
    if found := _COMMENT.search(quotes_hidden(text)):
        text, comment = text[: found.start()], text[found.end() :].removesuffix(")")
    text, lead = unquoted(text.strip().removesuffix(".")), step.lower()
    if lead and text and not re.search(rf"\b(?:{_TO_BE_MADE})\b", lead) and _has_step(turn, text):
        steps.request(turn, text)
    else:
        named = re.search(r"\b(given|when|then) step", lead)
        proposing.propose(turn, text, TYPES[named[1]] if named else None, comment)


@tool(claims=_asks_in_plain_words)
def propose_in_words(turn: Turn, message: str) -> None:
    lead, text = _parts(message) or ("", "")
    propose_step(turn, text, lead)


def _answers_us(turn: Turn, message: str) -> bool:
    """An answer that opens with a keyword would otherwise be matched as a step."""
    is_asked = isinstance(turn.pending, Question) and turn.pending.call.tool in (
        "propose_step",
        "amend_new_step",
    )
    return is_asked and bool(split_keyword(message, turn.project.language)[0])


@tool(claims=_answers_us)
def answer_about_new_step(turn: Turn, message: str) -> None:
    assert isinstance(turn.pending, Question)
    call = turn.pending.call
    use(turn, call.changed(arguments={**call.arguments, "text": message}))


def _has_step(turn: Turn, text: str) -> bool:
    return all(line.offer and line.offer.probability > 0.5 for line in read_lines(turn, text))


def _amendment(turn: Turn, message: str) -> tuple[str, re.Match[str]] | None:
    if wish := proposing.pending_wish(turn):
        if found := re.fullmatch(f"{_COMMENT.pattern}(?P<text>.+)", message, re.DOTALL):
            return "comment", found
        for part, form in _AMENDMENTS.items():
            found = re.fullmatch(form, without_courtesies(message).rstrip(".!"), re.IGNORECASE)
            if found and (part != "renaming" or found["old"] in _names(turn, wish)):
                return part, found
    return None


@tool(claims=lambda turn, message: bool(_amendment(turn, message)))
def amend_in_words(turn: Turn, message: str) -> None:
    wish, amendment = proposing.pending_wish(turn), _amendment(turn, message)
    assert wish and amendment
    part, found = amendment
    if part == "renaming":
        names = [found["text"] if name == found["old"] else name for name in _names(turn, wish)]
        proposing.show(turn, wish.changed(names=names))
    else:
        amend_new_step(turn, wish.model_dump(mode="json"), part, found["text"])


@tool()
def amend_new_step(turn: Turn, wish: dict[str, Any], part: str, text: str = "") -> None:
    old = NewSteps.model_validate(wish)
    if part == "code":
        proposing.show(turn, old, with_code=True)
    elif not text:
        question = {
            "comment": "What should the developers know about this step?",
            "names": f"What shall I call {', '.join(_names(turn, old))}? Give the names in that order.",
            "values": "Which words of the step may be different in other scenarios?",
        }
        turn.ask(question[part], "amend_new_step", wish=wish, part=part)
    elif part == "comment":
        proposing.show(turn, old.changed(comment=text))
    elif part == "names":
        proposing.show(turn, old.changed(names=_listed(text)))
    else:
        proposing.show(turn, _with_values(turn, old, _listed(text)))


def _with_values(turn: Turn, wish: NewSteps, values: list[str]) -> NewSteps:
    """The parameters that it had keep their names."""
    new = wish.changed(values=(*wish.values, *values), names=())
    known = {each.examples: each.name for step in wish.worded(turn) for each in step.parameters}
    parameters = [each for step in new.worded(turn) for each in step.parameters]
    if len(parameters) == len(_names(turn, wish)):
        raise UserError(
            f"The step has no fixed words “{', '.join(values)}”.", "Give them as the step has them."
        )
    return new.changed(names=[known.get(each.examples, "") for each in parameters])


def _names(turn: Turn, wish: NewSteps) -> list[str]:
    return [parameter.name for step in wish.worded(turn) for parameter in step.parameters]


def _listed(text: str) -> list[str]:
    return [unquoted(each.strip()) for each in re.split(r",\s*(?:and\s)?|\sand\s", text)]
