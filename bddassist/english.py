"""The words of a step or a name that carry its meaning, found without a language model."""

import re
from functools import lru_cache

from step_index.search.syntax import NEGATIONS
from step_index.search.wording import words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    """a an the i we you he she it they me my our your his her its their them this that these those there
    is are am was were be been being has have had having do does did should shall must will would can
    could may of to for from with at by as into onto in on and or then also now already"""
)
_PARTICLE_VERBS = word_set(
    "log logs logged sign signs signed turn turns switch switches check checks opt opts"
)


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """With contractions spelt out or dropped."""
    spelt_out = re.sub(r"(?i)\bcannot\b|(?:\bca|\bwo)?n['’]t\b", " not", text)
    return words(re.sub(r"(?<=\w)['’](s|m|re|ve|ll)\b", "", spelt_out))


def content_words(text: str) -> list[str]:
    """Without stop words. "In" and "on" stay where they complete a verb or end the sentence."""
    found = tokens(text)

    def completes(index: int) -> bool:
        return index == len(found) - 1 or found[index - 1] in _PARTICLE_VERBS

    return [w for i, w in enumerate(found) if w not in STOP_WORDS or (w in ("in", "on") and completes(i))]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    short = re.sub(r"(?<=...)(ies|ied|ing|ed|es|(?<!s)s|e|y)$", "", word)
    return re.sub(r"(?<=..)(.)\1$", r"\1", short)


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))


def is_negated(text: str) -> bool:
    return sum(word in NEGATIONS for word in tokens(text)) % 2 == 1
