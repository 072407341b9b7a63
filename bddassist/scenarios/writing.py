"""A draft as Gherkin, in pieces that a save can compare with those already in the file."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from gherkin.dialect import DIALECTS

from bddassist.scenarios.draft import Draft
from bddassist.scenarios.parts import Step, Table
from step_index.errors import UserError

if TYPE_CHECKING:
    from step_index.project import Project

Kind = Literal["gap", "tags", "title", "text", "step", "row", "doc string"]
STEP_KINDS = ("given", "when", "then", "and", "but")
QUOTE = "> "  # put before a line of a description that would otherwise be read as Gherkin


@dataclass(frozen=True)
class Piece:
    """Usually one line. Pieces with equal kind and meaning need no rewriting, however they are spelt."""

    kind: Kind
    meaning: Hashable
    text: str = ""  # without indentation
    depth: int = 0  # below the title of its block


@dataclass(frozen=True)
class Writer:
    language: str = "en"
    preferred: Mapping[str, str] = field(default_factory=dict)  # a file's own choice among synonyms

    def keyword(self, kind: str) -> str:
        return self.preferred.get(kind) or _usual_keyword(self.language, kind)

    def keywords(self, steps: Sequence[Step]) -> list[str]:
        return [self.keyword(kind) for kind in _step_kinds(steps)]

    def feature(self, draft: Draft) -> list[Piece]:
        return [*self._heading("feature", draft.feature_title, draft.feature_tags), *self._text(draft.story)]

    def rule(self, draft: Draft) -> list[Piece]:
        if draft.rule is None:
            return []
        return [Piece("gap", "rule"), *self._heading("rule", draft.rule, draft.rule_tags)]

    def background(self, steps: Sequence[Step]) -> list[Piece]:
        return (
            [Piece("gap", "background"), *self._heading("background", ""), *self._steps(steps)]
            if steps
            else []
        )

    def scenario(self, draft: Draft) -> list[Piece]:
        pieces = [
            Piece("gap", "scenario"),
            *self._heading("scenarioOutline" if draft.is_outline else "scenario", draft.title, draft.tags),
            *self._text(draft.description, before_steps=True),
            *self._steps(draft.steps),
        ]
        for block in draft.examples:
            heading = self._heading("examples", block.title, block.tags, depth=1)
            pieces += [Piece("gap", "examples"), *heading, *_rows(block.table)]
        return pieces

    def _heading(self, kind: str, title: str, tags: Sequence[str] = (), depth: int = 0) -> Iterator[Piece]:
        if tags:
            yield Piece("tags", tuple(tags), " ".join(tags), depth)
        yield Piece("title", (kind, title), f"{self.keyword(kind)}: {title}".rstrip(), depth)

    def _text(self, text: str, before_steps: bool = False) -> Iterator[Piece]:
        """A blank line belongs to the piece after it."""
        for blanks, line in re.findall(r"(?m)^(\n*)(.+)", text):
            quote = QUOTE if reads_as_gherkin(line, self.language, before_steps) else ""
            yield Piece("text", (blanks, line), blanks + quote + line, 1)

    def _steps(self, steps: Sequence[Step]) -> Iterator[Piece]:
        for step, kind in zip(steps, _step_kinds(steps), strict=True):
            yield Piece("step", (kind, step.text), self.keyword(kind) + step.text, 1)
            yield from _rows(step.table)
            if step.doc_string is not None:
                body = re.sub(r'(?m)^(\s*)"""', r'\1\\"\\"\\"', step.doc_string)
                text = f'"""{step.media_type}\n{body}\n"""'
                yield Piece("doc string", text, text, 2)


def to_gherkin(draft: Draft, project: "Project | None" = None) -> str:
    """The draft as a feature file of its own."""
    writer = Writer(language_of(draft, project))
    depth = 1 if draft.rule is None else 2
    blocks = [
        (0, writer.feature(draft)),
        (1, writer.background(draft.background)),
        (1, writer.rule(draft)),
        (2, writer.background(draft.rule_background)),
        (depth, writer.scenario(draft)),
    ]
    lines = [] if writer.language == "en" else [f"# language: {writer.language}"]
    for level, pieces in blocks:
        lines += [line for piece in pieces for line in indented(piece.text, "  " * (level + piece.depth))]
    return "\n".join(lines) + "\n"


def language_of(draft: Draft, project: "Project | None") -> str:
    languages = [feature.language for feature in project.features] if project else []
    return draft.language or max(dict.fromkeys(languages), key=languages.count, default="en")


def keywords(steps: Sequence[Step], language: str = "en") -> list[str]:
    """Each with the space that follows it, if the language has one."""
    return Writer(language).keywords(steps)


def indented(text: str, indent: str) -> list[str]:
    return [line and indent + line for line in text.split("\n")]


def table_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    return "".join(f"| {_escaped(cell):<{width}} " for cell, width in zip(cells, widths, strict=True)) + "|"


def reads_as_gherkin(line: str, language: str, before_steps: bool) -> bool:
    """Also true of such a line once it is quoted, so that taking one quote off always gives it back."""
    line = re.sub(f"^({QUOTE})+", "", line)
    dialect = dialect_of(language)
    titles = tuple(f"{word}:" for kind in dialect if kind not in STEP_KINDS for word in dialect[kind])
    steps = tuple(word.lower() for kind in STEP_KINDS for word in dialect[kind])
    return line.startswith(("@", "#", *titles)) or (before_steps and line.lower().startswith(steps))


@cache
def dialect_of(language: str) -> dict[str, list[str]]:
    """The keywords of each kind."""
    if language not in DIALECTS:
        raise UserError(f'Gherkin has no language "{language}".', "Use a code such as en, fr or de.")
    return {kind: words for kind, words in DIALECTS[language].items() if isinstance(words, list)}


@cache
def _usual_keyword(language: str, kind: str) -> str:
    dialect = dialect_of(language)
    words = [word for word in dialect[kind] if word != "* "]
    if kind in STEP_KINDS:
        others = {word for other in STEP_KINDS if other != kind for word in dialect[other]}
        words = [word for word in words if word not in others] or words
        # The French "Et que" and "Et qu'" suit only some sentences.
        return next(word for word in words if not any(word != w and word.startswith(w) for w in words))
    if kind == "scenario":  # listed after its newer and rarer synonym, "Example"
        return words[-1]
    return words[0]


def _step_kinds(steps: Sequence[Step]) -> list[str]:
    return [
        ("but" if step.but else "and") if index and steps[index - 1].type == step.type else step.type
        for index, step in enumerate(steps)
    ]


def _rows(table: Table) -> Iterator[Piece]:
    widths = [max(len(_escaped(cell)) for cell in column) for column in zip(*table, strict=True)]
    return (Piece("row", row, table_row(row, widths), 2) for row in table)


def _escaped(cell: str) -> str:
    """Backslashes are doubled only where they must be, since behave does not undo that."""
    return re.sub(r"\\(?=[n|\\\n])", r"\\\\", cell).replace("|", "\\|").replace("\n", "\\n")
