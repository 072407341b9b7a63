"""Which definition a step with placeholders stands for, and whether a row of values fits it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bddassist.scenarios.draft import Draft
from bddassist.scenarios.parts import PLACEHOLDER, Step
from step_index.errors import UserError
from step_index.model import Binding, Definition
from step_index.patterns import Slot
from step_index.project import Project

FAULTS_SHOWN = 3


@dataclass(frozen=True)
class Template:
    """A step with placeholders, and what stands in each slot of its definition."""

    definition: Definition
    values: tuple[str | None, ...]

    def slots_of(self, name: str) -> Iterator[tuple[int, Slot]]:
        slots = self.definition.pattern.slots
        return ((index, slots[index]) for index, value in enumerate(self.values) if value == f"<{name}>")


def bind(project: Project, draft: Draft, step: Step) -> Binding:
    file = draft.origin.file if draft.origin else None
    return project.bind(
        step.type, project.suite(file).matched_text(step.text, step.table, step.doc_string), file
    )


def template_of(
    project: Project, draft: Draft, step: Step, rows: Sequence[dict[str, str]] = ()
) -> Template | None:
    """Found by its wording, since a placeholder does not bind where a number or a choice belongs."""
    if not step.placeholders:
        return None
    bindings = (bind(project, draft, step.filled(row)) for row in (*draft.example_rows, *rows, {}))
    bound = next((binding.definition for binding in bindings if binding.definition), None)
    templates = [
        template
        for definition in ([bound] if bound else project.definitions)
        if definition.serves(step.type) and (template := _worded_as(definition, step.text))
    ]
    wordiest = max(templates, key=lambda each: len(each.definition.pattern.sentence), default=None)
    return wordiest or (Template(bound, ()) if bound else None)


def row_faults(project: Project, draft: Draft, rows: Sequence[dict[str, str]], noun: str) -> list[str]:
    faults = []
    for step in draft.steps:
        template = template_of(project, draft, step, rows) if rows else None
        for number, row in enumerate(rows, 1):
            lacking = [name for name in step.placeholders if name not in row]
            if lacking and awaits_values(project, draft, step.filled(row)):
                faults.append((number, f"it has no value for <{lacking[0]}>."))
            elif template and bind(project, draft, step.filled(row)).status in ("undefined", "ambiguous"):
                faults.append((number, _why(template, step, row)))
    return [
        f"{noun} {number}: {fault}" for number, fault in sorted(dict.fromkeys(faults), key=lambda f: f[0])
    ]


def refuse(faults: Sequence[str]) -> None:
    if faults:
        more = f" There are {len(faults) - FAULTS_SHOWN} more." if len(faults) > FAULTS_SHOWN else ""
        raise UserError(" ".join(faults[:FAULTS_SHOWN]) + more, "Mend those values and try again.")


def awaits_values(project: Project, draft: Draft, step: Step) -> bool:
    if not step.placeholders or (
        draft.origin and step in draft.origin.saved.steps and not draft.origin.saved.examples
    ):
        return False
    binding = bind(project, draft, step)
    if binding.definition is None:
        return True
    slots = binding.definition.pattern.slots
    return any(
        PLACEHOLDER.fullmatch(v or "") and not s.quote for s, v in zip(slots, binding.values, strict=True)
    )


def _worded_as(definition: Definition, text: str) -> Template | None:
    pattern = definition.pattern
    if not all(part.strip() in text for part in pattern.parts if isinstance(part, str)):
        return None
    found = re.fullmatch(
        "".join(re.escape(p) if isinstance(p, str) else "(.*?)" for p in pattern.parts), text
    )
    if found is None:
        return None
    texts = dict(zip((part for part in pattern.parts if isinstance(part, int)), found.groups(), strict=True))
    values = tuple(texts.get(index) for index in range(len(pattern.slots)))
    fixed = [
        (slot, v) for slot, v in zip(pattern.slots, values, strict=True) if v and not PLACEHOLDER.search(v)
    ]
    return Template(definition, values) if all(slot.accepts(value) for slot, value in fixed) else None


def _why(template: Template, step: Step, row: dict[str, str]) -> str:
    for name, value in row.items():
        for _, slot in template.slots_of(name):
            if not value and not slot.accepts(value):
                return f"{name} is empty."
            if not slot.accepts(value):
                kinds = {"integer": "a whole number", "number": "a number", "word": "a single word"}
                choices = ", ".join(choice.strip() for choice in slot.choices)
                needed = f"one of {choices}" if choices else kinds.get(slot.kind, "text that the step takes")
                return f"{name} is “{value}”, but must be {needed}."
    return f"“{step.filled(row).text}” is not a step of this project."
