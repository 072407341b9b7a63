"""Definitions that say the same thing in nearly the same words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from step_index.model import Definition
from step_index.project import Project

Encode = Callable[[Sequence[str]], Any]  # texts to an array of unit vectors

LEAST_SIMILARITY = 0.92
ROWS_AT_ONCE = 500
_FILLERS = {"a", "an", "the", "that", "i", "we", "user", "my", "on"}
_FILLERS |= {"is", "are", "be", "should", "must", "will"}
_CONTRASTS = re.compile(
    r"\b(?:not|no|never|without|cannot|on|off|before|after|first|last|more|less|least|most|left|right|up|down"
    r"|true|false|un\w+|dis\w+|in(?:valid|visible|active|correct)|\d+)\b|n't"
)


def near_duplicates(project: Project, encode: Encode | None = None) -> tuple[tuple[Definition, ...], ...]:
    """In groups. Wordings of one function are meant, as are twins that no feature sees together."""
    definitions = [definition for definition in project.definitions if not definition.installed]
    by_words: dict[tuple[str, ...], list[Definition]] = defaultdict(list)
    for definition in definitions:
        by_words[_essence(definition)].append(definition)
    alike = [group for group in by_words.values() if len(group) > 1]
    if encode and definitions:
        alike += _by_meaning([group[0] for group in by_words.values()], encode)
    groups: dict[tuple[Definition, ...], None] = {}
    for suite in project.suites if alike else ():
        visible = set(suite.definitions)
        for group in alike:
            for type in dict.fromkeys(definition.type for definition in group):
                together = tuple(d for d in group if d in visible and d.type in (type, None))
                if len({(d.file, d.first_line) for d in together}) > 1:
                    groups[together] = None
    return tuple(groups)


def _wording(definition: Definition) -> str:
    return "".join(part if isinstance(part, str) else " _ " for part in definition.pattern.parts).casefold()


def _essence(definition: Definition) -> tuple[str, ...]:
    """The words less fillers, endings and marks, and whatever else makes two steps differ."""
    words = re.findall(r"\w+|[<>=+*/%-]", _wording(definition).replace("n't", " not"))
    # "on" is a filler in "click on _", but not in "the light is on".
    kept = [word for word in words[:-1] if word not in _FILLERS] + words[-1:]
    stems = [re.sub(r"(?<=\w{3})(?:e?s|e)$", "", word) for word in kept]
    numbers = [str(slot.kind in ("integer", "number")) for slot in definition.pattern.slots]
    return (*stems, *numbers, *["table"] * definition.takes_table, *["text"] * definition.takes_doc_string)


def _by_meaning(definitions: list[Definition], encode: Encode) -> Iterator[list[Definition]]:
    def contrasts(definition: Definition) -> tuple[int, set[str]]:
        """What embeddings hardly see."""
        return len(definition.pattern.slots), set(_CONTRASTS.findall(_wording(definition)))

    vectors = encode([definition.pattern.sentence for definition in definitions])
    for start in range(0, len(definitions), ROWS_AT_ONCE):
        close = vectors[start : start + ROWS_AT_ONCE] @ vectors.T >= LEAST_SIMILARITY
        for row, column in zip(*close.nonzero(), strict=True):
            first, second = definitions[start + row], definitions[column]
            if start + row < column and contrasts(first) == contrasts(second):
                yield [first, second]
