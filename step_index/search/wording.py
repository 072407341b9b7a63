"""Code and patterns as plain words."""

from functools import lru_cache

import regex

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+")


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words, with snake_case, camelCase and dotted names taken apart."""
    return tuple(word.lower() for word in _WORD.findall(text))


def plain(text: str) -> str:
    return " ".join(words(text))
