"""Multiplies the requests: other values, typos, careless typing, and projects at other stages of use."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from models.recipe.libraries import MARK, Example, Library, entry_with
from step_index.search.entry import Entry
from step_index.search.wording import words

OPENERS = ("ok ", "now ", "please ", "next ", "so ", "also ", "I want: ", "and ", "then ", "hmm, ")
VAGUE = ("", "", "", "some", "something", "a certain one", "a given value")


class Noise:
    def __init__(self, libraries: list[Library], seed: int) -> None:
        self.random = Random(seed)
        self._by_shape = defaultdict(list)
        for example in (example for library in libraries for example in library.examples):
            for mark in MARK.finditer(example.marked):
                if mark[3] is None:
                    self._by_shape[_shape(mark[2])].append(mark[2])

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def request(self, example: Example, library: Library) -> Example:
        if example.target is not None:
            example = self._with_other_values(example, library.entries[example.target])
        # Odd pieces are the marked values and quotations, which stay as they are.
        pieces = re.split(r'(["\'`]?«[^»]*»["\'`]?|"[^"«]*")', example.marked)
        if self.chance(0.15):
            pieces[::2] = [piece.lower() for piece in pieces[::2]]
        if self.chance(0.08):
            place = self.random.randrange(0, len(pieces), 2)
            pieces[place] = self._with_typo(pieces[place])
        if self.chance(0.2):
            pieces[1::2] = [piece.strip("\"'`") for piece in pieces[1::2]]
        if self.chance(0.3):
            pieces[-1] = pieces[-1][:-1] if pieces[-1].endswith(".") else pieces[-1] + "."
        opener = self.random.choice(OPENERS) if self.chance(0.05) else ""
        return replace(example, marked=opener + "".join(pieces))

    def verbatim(self, library: Library) -> Example | None:
        """A request in the step's own words, as from someone who knows it."""
        example = self.random.choice(library.examples)
        if example.target is None or not example.complete:
            return None
        values = {slot: mark.value for slot, mark in example.read()[1].items()}
        parts = library.entries[example.target].definition.pattern.parts
        pieces = (f"«{p + 1}:{values[p]}»" if p in values else p if isinstance(p, str) else "" for p in parts)
        return replace(example, marked="".join(pieces))

    def usage(self, library: Library) -> list[Entry]:
        """The entries as they would be with fewer or more feature files."""
        lines = [[usage.text for usage in entry.usages] for entry in library.entries]
        for example in library.examples:
            if example.target is not None and example.complete:
                text, marks = example.read()
                pattern = library.entries[example.target].definition.pattern
                by_meaning = any(
                    text[slice(*m.span)] != m.value and not m.value[:1].isdigit() for m in marks.values()
                )
                values = [marks[i].value if i in marks else None for i in range(len(pattern.slots))]
                if self.chance(0.7 if by_meaning else 0.12) and (line := pattern.render(values)):
                    lines[example.target].append(line)
                if self.chance(0.15) and (line := pattern.render([v and self._near_miss(v) for v in values])):
                    lines[example.target].append(line)
        return [
            entry_with(entry.definition, self.random.sample(own, len(own)) if self.chance(0.9) else [])
            for entry, own in zip(library.entries, lines, strict=True)
        ]

    def _with_other_values(self, example: Example, entry: Entry) -> Example:
        marked, complete = example.marked, example.complete
        for mark in MARK.finditer(example.marked):
            slot = entry.definition.pattern.slots[int(mark[1]) - 1]
            if mark[3] is not None or slot.choices or mark[2] in entry.values_seen[int(mark[1]) - 1]:
                continue
            if self.chance(0.02):
                marked = marked.replace(
                    mark[0], f"«{mark[1]}:<{self.random.choice(words(slot.name) or 'x')}>»"
                )
            elif self.chance(0.025) and not slot.optional and len(example.marked.split()) > 4:
                gap = self.random.choice(VAGUE)
                marked = " ".join(re.sub(rf"[\"'`]?{re.escape(mark[0])}[\"'`]?", gap, marked).split())
                complete = False
            elif (self.chance(0.25) and not mark[2].islower() | mark[2].isalpha()) or self.chance(0.08):
                other = self.random.choice(self._by_shape[_shape(mark[2])] or [mark[2]])
                marked = marked.replace(mark[0], f"«{mark[1]}:{other}»") if slot.accepts(other) else marked
        return replace(example, marked=marked, complete=complete)

    def _near_miss(self, value: str) -> str:
        """As node-1 is to node-2: real projects' past values look much like the one that is asked for."""
        if re.search(r"\d", value):
            return re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), value)
        return re.sub(r"(?<=[ ./_:-])[A-Za-z]+$", self.random.choice(self._by_shape["a"]), value)

    def _with_typo(self, text: str) -> str:
        long_words = list(re.finditer(r"[a-z]{5,}", text))
        if not long_words:
            return text
        word = self.random.choice(long_words)
        i = self.random.randrange(word.start() + 1, word.end() - 1)
        slip = self.random.choice([text[i + 1] + text[i], text[i + 1], text[i] * 2 + text[i + 1]])
        return text[:i] + slip + text[i + 2 :]


def _shape(value: str) -> str:
    return re.sub(r"\d+", "9", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", value)))
