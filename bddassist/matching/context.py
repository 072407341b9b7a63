"""What the draft so far says about the next step: where to look, and who "it" is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bddassist.matching.reader import Reading
from bddassist.matching.request import Request
from bddassist.matching.results import Context, Value
from bddassist.matching.slots import Expectation
from step_index.model import Binding
from step_index.search.entry import Entry
from step_index.search.index import StepIndex

PRONOUN = re.compile(
    r"\b(?:it|its|he|him|his|she|her|they|them|their|there(?! \w)|(?:the same|that) \w+)\b", re.I
)
NEAR_THE_STORY = 10  # definitions


class Surroundings:
    def __init__(self, context: Context, index: StepIndex, earlier: Sequence[Binding] = ()) -> None:
        """`earlier` is how the context's steps bind."""
        self._earlier = [(binding.definition, binding.values) for binding in earlier if binding.definition]
        entries = filter(None, (index.entry(definition.id) for definition, _ in self._earlier[-3:]))
        self._files = {usage.file for entry in entries for usage in entry.usages}
        self._tags = {tag.lstrip("@") for tag in context.tags}
        self._topical = (
            {hit.entry for hit in index.search(context.story, NEAR_THE_STORY)} if context.story else set()
        )
        self.stage = context.steps[-1][0] if context.steps else None

    def leaning(self, entry: Entry) -> float:
        """Log odds, from 0 to 1.5: enough to settle a tie, too little to overrule the request."""
        usages = entry.usages[:: len(entry.usages) // 50 + 1]
        near = sum(usage.file in self._files for usage in usages) / (len(usages) + 1)
        tagged = any(not self._tags.isdisjoint(usage.tags) for usage in usages)
        return 0.7 * near + 0.4 * tagged + 0.4 * (entry in self._topical)

    def resolve(self, request: Request, reading: Reading) -> Reading:
        """Gives a slot that holds a pronoun, or nothing while one was said, the earlier step's value."""
        fills = list(reading.fills)
        said = PRONOUN.search(request.without([span for span in reading.spans if span in request.quoted]))
        for i, (one, expected) in enumerate(zip(reading.fills, reading.expected, strict=True)):
            text = one.value.text
            is_pronoun = (
                text
                and PRONOUN.fullmatch(text)
                and one.span not in request.quoted
                and text not in expected.seen
            )
            if said and not expected.slot.choices and (is_pronoun or (text is None and not expected.numeric)):
                meant = self._earlier_value(expected, taken={other.value.text for other in fills})
                value = (
                    Value(meant, f"“{said[0]}” is taken to mean {meant}", doubtful=True) if meant else Value()
                )
                fills[i] = replace(one, value=value, probability=1.0 if meant else one.probability)
                said = None if meant else said
        return replace(reading, fills=tuple(fills))

    def _earlier_value(self, expected: Expectation, taken: set[str | None]) -> str | None:
        for definition, values in reversed(self._earlier):
            for slot, value in zip(definition.pattern.slots, values, strict=True):
                alike = slot.name == expected.slot.name or value in expected.seen
                if value and alike and value not in taken and expected.slot.accepts(value):
                    return value
        return None
