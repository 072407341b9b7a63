"""The English that naming needs. In other languages steps are still told apart by their definitions."""

import re
from collections.abc import Sequence
from functools import lru_cache

from step_index.search.syntax import NEGATIONS
from step_index.search.wording import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _set(
    """a an the i we you he she it they me my our your his her its their them this that these those there
    is are am was were be been being has have had having do does did should shall must will would can
    could may of to for from with at by as into onto in on and or then also now already"""
)
PARTICLE_VERBS = _set("log logs sign signs turn turns switch switches check checks opt opts")
# Words with which a Then looks at a state that a Given would just declare.
FRAMING = _set(
    "see sees seen shown displayed visible appears redirected taken still again remains successfully"
)
SYNONYMS = {"signed": "logged", "sign": "log", "basket": "cart", "screen": "page", "removed": "deleted"}
OPPOSED = _set(
    """on off in out up down open opened closed shut true false yes enabled disabled empty full visible
    hidden present absent active inactive valid invalid locked unlocked checked unchecked started
    stopped running paused left right first last next previous above below over under before after more
    less fewer higher lower old new minimum maximum min max top bottom start end source target primary
    secondary sent received public private online offline success failure passed failed accepted
    approved rejected allowed denied input output"""
)
SWITCHES = NEGATIONS | _set("on off true false yes enabled disabled")
# A slot beside one of these, or named so, holds the name of a state; one named for data never does.
STATE_NOUNS = _set("state status mode page screen view tab role phase stage kind")
DATA_NOUNS = _set(
    """name user username person text title label message content path file filename url id key cmd command
    string word password email query expression selector"""
)
OBSTACLES = NEGATIONS | _set(
    """empty closed locked disabled expired offline missing invalid unavailable blocked suspended broken
    corrupt unknown inactive"""
)
COPULAS = _set("is are am be been becomes remains stays as")

_TROUBLE = re.compile(r"invalid|fail(s|ed|ing|ures?)?|errors?")
_REFUSAL = re.compile(r"refus\w+|reject\w*|den(y|ies|ied)|forbidden|exceptions?|raises?|unauthori[sz]ed")


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    spelt_out = re.sub(r"(?i)\bcannot\b|(?:\bca|\bwo)?n['’]t\b", " not", text)
    return words(re.sub(r"(?<=\w)['’](s|m|re|ve|ll)\b", "", spelt_out))


def content_words(text: str) -> list[str]:
    """Without stop words. "In" and "on" stay where they complete a verb or end the sentence."""
    found = tokens(text)

    def completes(index: int) -> bool:
        before = found[index - 1]
        return index == len(found) - 1 or before in PARTICLE_VERBS or before in ("logged", "signed")

    return [w for i, w in enumerate(found) if w not in STOP_WORDS or (w in ("in", "on") and completes(i))]


def is_negated(text: str) -> bool:
    return sum(word in NEGATIONS for word in tokens(text)) % 2 == 1


def stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$", "", SYNONYMS.get(word, word))


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))


def tells_of_failure(title: str) -> bool:
    """True of "Login fails", but not of "Saves without errors"."""
    return _affirms(tokens(title), _TROUBLE)


@lru_cache(maxsize=50_000)
def tells_of_refusal(text: str) -> bool:
    return tells_of_failure(text) or _affirms(tokens(text), _REFUSAL)


def tells_of_obstacle(text: str) -> bool:
    return not OBSTACLES.isdisjoint(tokens(text))


def _affirms(found: Sequence[str], pattern: re.Pattern[str]) -> bool:
    return (
        any(
            pattern.fullmatch(word) and NEGATIONS.isdisjoint(found[max(index - 3, 0) : index])
            for index, word in enumerate(found)
            if word != "invalid"
        )
        or "invalid" in found
    )
