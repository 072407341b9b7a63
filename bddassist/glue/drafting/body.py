"""Code on its way to being a step's body, with where it came from and what had to be guessed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bddassist.glue.code.snippet import Snippet, snippet
from bddassist.glue.drafting.similar import Example
from bddassist.glue.drafting.site import Site


@dataclass(frozen=True)
class Statement:
    code: Snippet
    source: Example | None = None
    guesses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Body:
    site: Site
    statements: tuple[Statement, ...]
    basis: Example | None = None  # the step whose code it began as

    @property
    def code(self) -> Snippet:
        return snippet("\n".join(each.code.text for each in self.statements), self.site.language)

    @property
    def guesses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(guess for each in self.statements for guess in each.guesses))

    @property
    def sources(self) -> tuple[Example, ...]:
        return tuple(dict.fromkeys(each.source for each in self.statements if each.source))

    def without(self, unwanted: Iterable[Statement]) -> "Body":
        """Also without what depends on them, and without variables that then serve nothing."""
        gone, kept = list(unwanted), []
        lost: set[str] = set()
        for each in self.statements:
            if each in gone or each.code.free & lost:
                lost |= each.code.declared.keys() - self.site.variables.keys()
            else:
                kept.append(each)
        once_read = {name for each in self.statements for name in each.code.free}
        read: set[str] = set()
        for each in reversed(kept[:]):
            made = each.code.declared.keys()
            if made and made <= once_read and not made & read:
                kept.remove(each)
            else:
                read |= each.code.free
        return replace(self, statements=tuple(kept))

    def with_statement(self, at: int, statement: Statement, *, replacing: bool = False) -> "Body":
        return replace(
            self, statements=(*self.statements[:at], statement, *self.statements[at + replacing :])
        )
