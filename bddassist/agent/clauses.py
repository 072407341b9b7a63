"""Where one sentence may hold two steps, and what the second then leaves unsaid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bddassist.agent.sentences import has_verb, parsed, quotes_hidden, subject
from bddassist.matching.numbers import CARDINAL

# The likeliest first. A keyword stays with the second part.
_JOINTS = (
    re.compile(r"(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\b\w)[.!?;]\s+|(?<=\d)[.!?;]\s+"),
    re.compile(r"(?i),?\s+(?=and (?:given|when|then)\s)|(?<!\band)\s+(?=(?:when|then|if)\s)"),
    re.compile(r"(?i),?\s+(?=(?:and|but)\s)"),
    re.compile(r",\s+(?:so\s+)?"),
)
_AMOUNT = re.compile(rf"(?i)(?<![\w.])(?:\d[\d.,]*|an?|{'|'.join(CARDINAL)})\s")
_ARTICLE = re.compile(r"(?i)^an? ")
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_STATE = re.compile(r"(?i)(.+ (?:is|are|be) )\w+")  # as in "the door is shut and locked"
_THING = re.compile(r"(?i).+? (?:is|are|be) ")
# As in "the price is above 10 and less than 20".
_BOUND = re.compile(r"(?i)(?:\w+ than|at (?:most|least)|above|below|under|over|before|after|not|never) ")
_NAMES = re.compile(r"((?:[A-Z]\w+, )*[A-Z]\w+,? and [A-Z]\w+)(?: both| each| all)? (\w+)(.*)")
_SINGULAR = {"are": "is", "were": "was", "have": "has"}
_LISTING = re.compile(r"(?i)\b(?:with|having|whose|using|where|as|of|for)\b")
_ITEM = re.compile(r"(?i)(?:and\s+)?(.+)")


@dataclass(frozen=True)
class Cut:
    left: str
    right: str


def cuts(text: str, is_condition: bool) -> list[Cut]:
    """After a When or an If, the result may follow with nothing to mark it."""
    hidden = quotes_hidden(text)
    spans = [joint.span() for pattern in _JOINTS for joint in pattern.finditer(hidden)]
    found = [Cut(text[:start], text[end:]) for start, end in spans]
    if is_condition:
        found += [Cut(text[:start].rstrip(), text[start:]) for start in _clause_starts(text, hidden)]
    return [cut for cut in found if cut.left and cut.right]


def one_each(text: str) -> list[str]:
    """Of "Bo and Cy are members", "Bo is members" and "Cy is members". Empty for any other sentence."""
    found = _NAMES.fullmatch(text)
    if not found or found[2].endswith("s"):  # "Tom and Jerry is on" has one subject
        return []
    verb = _SINGULAR.get(found[2], found[2])
    return [f"{name} {verb}{found[3]}" for name in re.split(r",? and |, ", found[1])]


def lists_an_attribute(cut: Cut) -> bool:
    """As in "… with key X and value 42", where the second part is no sentence."""
    item = re.sub(r"(?i)^and\s+", "", cut.right)
    is_named_value = " " in item and not _AMOUNT.match(item) and not _BOUND.match(item) and not has_verb(item)
    return is_named_value and bool(_LISTING.search(quotes_hidden(cut.left)))


def completions(cut: Cut) -> Iterator[str]:
    """The second part with the words that it shares: of "Bo buys 2 pies and a bun", "Bo buys 1 bun"."""
    found = _ITEM.fullmatch(cut.right)
    item = found[1] if found else ""
    if _AMOUNT.match(item):
        amounts = [] if subject(item) else list(_AMOUNT.finditer(quotes_hidden(cut.left)))
        for amount in amounts[-1:]:
            is_counted = not _ARTICLE.match(amount[0])
            yield cut.left[: amount.start()] + (_ARTICLE.sub("1 ", item) if is_counted else item)
    elif quoted := _QUOTED.fullmatch(item) and list(_QUOTED.finditer(cut.left)):
        yield cut.left[: quoted[-1].start()] + item + cut.left[quoted[-1].end() :]
    elif len(item.split()) == 1 and (state := _STATE.fullmatch(cut.left)):
        if parsed(state[1] + item)[-1].pos_ in ("ADJ", "VERB"):
            yield state[1] + item
    elif _BOUND.match(item) and not has_verb(item) and (thing := _THING.match(cut.left)):
        yield thing[0] + item
    elif found and item != cut.right and not subject(item):
        words = parsed(f"{cut.left} {cut.right}")
        verb = next((word for word in words if word.idx > len(cut.left) + found.start(1)), None)
        who = next((word for word in words if word.dep_ in ("nsubj", "nsubjpass")), None)
        if verb and who and verb.tag_ in ("VBZ", "VBP", "VBD", "MD", "NNS") and who.idx < len(cut.left):
            yield f"{cut.left[: who.right_edge.idx + len(who.right_edge)]} {item}"


def _clause_starts(text: str, hidden: str) -> Iterator[int]:
    for word in parsed(text):
        if word.dep_ in ("nsubj", "nsubjpass", "expl") and (first := word.left_edge).i > 2:
            follows_a_word = first.nbor(-1).pos_ not in ("PUNCT", "CCONJ", "SCONJ", "ADP", "VERB", "AUX")
            if follows_a_word and hidden[first.idx - 1] == " " and first.tag_ not in ("WDT", "WP"):
                yield first.idx
