"""What both parsers leave out: where each section begins and ends."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypedDict

from step_index.features.document import DocString


class Placed(Protocol):
    @property
    def last_line(self) -> int: ...


class Heading(TypedDict):
    keyword: str
    name: str
    description: str
    tags: tuple[str, ...]
    line: int
    first_line: int
    last_line: int


def heading(
    lines: Sequence[str],
    line: int,
    keyword: str,
    name: str,
    description: Iterable[str],
    tags: Sequence[tuple[str, int]],
    contents: Iterable[Placed | None],
) -> Heading:
    described = [text.strip() for text in description]
    end = line
    for text in filter(None, described):
        end = next((at + 1 for at in range(end, len(lines)) if lines[at].strip() == text), end)
    return Heading(
        keyword=keyword,
        name=name,
        description="\n".join(described).strip(),
        tags=tuple(tag for tag, _ in tags),
        line=line,
        first_line=min([line, *(at for _, at in tags)]),
        last_line=max([end, *(part.last_line for part in contents if part)]),
    )


def doc_string(lines: Sequence[str], line: int, content: str) -> DocString:
    opening = lines[line - 1].strip()
    closing = (at + 1 for at in range(line, len(lines)) if lines[at].lstrip().startswith(opening[:3]))
    return DocString(content, opening[3:].strip(), line, next(closing, len(lines)))
