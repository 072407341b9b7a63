"""Finds the patterns that match a line, without trying them all."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from step_index.patterns import Pattern, Values

Matches = tuple[tuple[Pattern, Values], ...]


class PatternIndex:
    """From `earlier` it takes over what is known, so that only new patterns meet the old lines."""

    def __init__(self, patterns: Iterable[Pattern], earlier: "PatternIndex | None" = None) -> None:
        self._patterns = dict.fromkeys(patterns)
        self._all = _by_rarest_word(self._patterns)
        self._new = _by_rarest_word(p for p in self._patterns if earlier and p not in earlier._patterns)
        self._earlier = earlier._known if earlier else {}
        self._known: dict[str, Matches] = {}
        self.too_slow: set[Pattern] = earlier.too_slow & self._patterns.keys() if earlier else set()

    def matches(self, text: str, *, remember: bool) -> Matches:
        found = self._known.get(text)
        if found is None:
            if (old := self._earlier.get(text)) is None:
                found = self._tried(self._all, text)
            else:
                kept = tuple(match for match in old if match[0] in self._patterns)
                found = kept + self._tried(self._new, text) if self._new else kept
            if remember:
                self._known[text] = found
        return found

    def has_no_answer(self, pattern: Pattern, text: str) -> bool:
        return pattern in self.too_slow and pattern.required_words <= set(text.casefold().split())

    def _tried(self, filed: dict[str, list[Pattern]], text: str) -> Matches:
        words = set(text.casefold().split())
        found = []
        for word in ("", *words):
            for pattern in filed.get(word, ()):
                if pattern.required_words <= words and pattern not in self.too_slow:
                    try:
                        values = pattern.bind_or_time_out(text)
                    except TimeoutError:
                        self.too_slow.add(pattern)
                        continue
                    if values is not None:
                        found.append((pattern, values))
        return tuple(found)


def _by_rarest_word(patterns: Iterable[Pattern]) -> dict[str, list[Pattern]]:
    """Files each pattern under one word that its lines must hold."""
    listed = list(patterns)
    counts = Counter(word for pattern in listed for word in pattern.required_words)
    filed = defaultdict(list)
    for pattern in listed:
        filed[min(pattern.required_words, key=counts.__getitem__, default="")].append(pattern)
    return filed
