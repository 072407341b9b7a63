"""The ways to read a message as a command: which words ask, and which are its title, file or topic."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from bddassist.matching.numbers import CARDINAL
from bddassist.matching.request import Request, unquoted

GAP = "…"
FILE = "x.feature"
TAG = "@tag"
LONGEST_LEAD = 14
_FILE = re.compile(r"(?i)[\"“'`]([^\"“”'`]+\.feature)[\"”'`]|([^\s\"“”'`]*[^\s\"“”'`.]\.feature)\b")
_TAGS = re.compile(r"(?<![\w.])@[^\s,]*[^\s,.!?](?:(?:,?\s+(?:and\s+)?|,)@[^\s,]*[^\s,.!?])*")
_OPENERS = re.compile(
    r"(?i)^(?:(?:please|pls|kindly|hey|hi|um+|uh+|hm+|oh|ah|ok(?:ay)?|alright|right|well|so|now|just|also|great|good|thanks"
    r"|cool|finally|(?:can|could|would|will) (?:you|u)|would you mind|i(?:[’']d like| want| need) you to"
    r"|go ahead and|do ?n[o’']?t forget to)\b[\s,.!]+(?=\w))+"
)
_CLOSERS = re.compile(
    r"(?i)(?<=\S)(?:[\s,.]+(?:please|pls|thanks|thank you|thx|for me|will you|would you))+(?:[\s.!?]*$|(?=:))"
)
_QUESTION = re.compile(
    r"(?i)(?:and |but )?(?:(?:what|which|where|why|who|how)(?:[’']?s)?\b(?! (?:about|if|not|I|a)\b)"
    r"|(?:is|are|was|were|does|did|has|have|do|am) (?:it|this|that|there|the|my|we|you|I)\b.*\?$)"
)
_NAMING = re.compile(r"(?i):\s*|\s(?:[-–—=]|[-=]>)\s|\b(?:called|named|(?:en)?titled)\b:?\s*")
# Free text does not start with the words that lead up to it.
_STRAY = re.compile(
    r"(?:called|named|(?:en)?titled|to|as|for|about|with|is|be|of|on|into|so|and|where|should|says?|reads?"
    r"|saying|regarding|that|scenario|feature"
    r"|(?:it|this) (?:to|as|with|in|into|is|says|reads|scenario|feature|test|one)"
    r"|(?:the |a )?(?:name|title)|(?:the |this )?(?:scenario|test)(?= [A-Z]))\s"
)
_ORDINALS = r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:st|nd|rd|th)"
_SPELLINGS = (
    (r"[’`]", "'"),
    (r"^\+1$", "yes"),
    (r"\b(do|does|did|is|are|was|wo|ca|should|would|could|has|have)n'?t\b", r"\1 not"),
    (r"\b(that|it|what|there|here)'s\b|\b(that|what)s\b", r"\1\2 is"),
    (r"\blet'?s\b|\blet us\b", "lets"),
    (r"\bi'd\b", "i would"),
    (r"\bnevermind\b", "never mind"),
    (rf"\b(?:{_ORDINALS})\b", "second"),
    (
        rf"\b(?!one\b)(?:{'|'.join(CARDINAL)})\b|(?<!\w)-?\d+(?:[.,]\d+)?|(?<=step |line )one|(?<=row )one",
        "2",
    ),
)


@dataclass(frozen=True)
class Reading:
    message: str
    lead: str  # the message with a mark in place of `text`
    text: str = ""
    is_marked: bool = False  # quotes, a colon or the like set the text off, so its extent is no guess

    @property
    def words(self) -> tuple[str, ...]:
        return plain_words(self.lead)


def without_courtesies(message: str) -> str:
    return _CLOSERS.sub("", _OPENERS.sub("", message.strip()))


def is_question(message: str) -> bool:
    """One that asks to be told something, as against "can you save it?"."""
    return bool(_QUESTION.match(without_courtesies(message)))


@lru_cache(maxsize=8192)
def plain_words(text: str) -> tuple[str, ...]:
    """Spellings that differ in nothing that matters to routing come out the same."""
    text = without_courtesies(text).lower()
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    return tuple(re.findall(rf"{GAP}|{re.escape(FILE)}|{TAG}|\w+|[👍👌✅👎❌]", text))


def cue(before: str) -> str:
    """The word after which free text starts; "," after any punctuation, as in "no, …" but not "no …"."""
    word = "," if re.search(r"[^\w\s]\s*$", before) else "".join(plain_words(before[-20:])[-1:])
    return "the" if word in ("my", "our") else word


def readings(message: str, cues: Collection[str], tails: Collection[tuple[str, ...]]) -> list[Reading]:
    """The first takes no words as free text. Free text may follow a cue word, and be followed by a tail."""
    message = without_courtesies(message)
    if found := _FILE.search(message):
        whole = Reading(message, _FILE.sub(FILE, message), found[1] or found[2], is_marked=True)
    elif found := _TAGS.search(message):
        whole = Reading(message, _TAGS.sub(TAG, message), " ".join(re.findall(r"@[^\s,]+", found[0])), True)
    else:
        whole = Reading(message, message)
    return list(dict.fromkeys([whole, *_quoted(message), *_open_ended(message, cues, tails)]))


def _quoted(message: str) -> Iterator[Reading]:
    for start, end in Request(message).quoted[-1:]:
        yield Reading(message, f"{message[: start - 1]}{GAP}{message[end + 1 :]}", message[start:end], True)


def _open_ended(message: str, cues: Collection[str], tails: Collection[tuple[str, ...]]) -> Iterator[Reading]:
    quoted = Request(message).quoted
    limit = quoted[0][0] if quoted else len(message)
    naming = _NAMING.search(message, 1, limit)
    if naming and naming.end() < len(message):
        limit = naming.start()
        yield _reading(message, naming.end(), len(message), is_marked=True)
    for word in list(re.finditer(r"([\w'’]+)([,.!;]?)\s+", message[:limit]))[:LONGEST_LEAD]:
        rest = message[word.end() :]
        if cue(word[0]) not in cues or not rest or (_STRAY.match(rest) and not word[2]):
            continue
        yield _reading(message, word.end(), len(message))
        for later in list(re.finditer(r",?\s+", rest))[-5:]:
            if plain_words(rest[later.end() :]) in tails:
                yield _reading(message, word.end(), word.end() + later.start())


def _reading(message: str, start: int, end: int, is_marked: bool = False) -> Reading:
    text = unquoted(re.sub(r"(?<!\.)[.?]$", "", message[start:end].strip()))
    return Reading(message, f"{message[:start]}{GAP}{message[end:]}", text, is_marked)
