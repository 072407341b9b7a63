"""Asking for steps, and editing those in the draft."""

import re
from collections.abc import Sequence

from bddassist.agent import guide
from bddassist.agent.offers import bound, definition_of, require_type, sure_line
from bddassist.agent.operations.answers import present, waiting_lines
from bddassist.agent.pending import Card, Line, Proposal
from bddassist.agent.requests import exact_line, read_line, read_lines, reread_line
from bddassist.agent.sentences import split_keyword, without_asides
from bddassist.agent.stories import read_document
from bddassist.agent.turn import Turn, button
from bddassist.agent.wishes import next_type
from bddassist.matching.numbers import read_number
from bddassist.matching.results import Candidate
from bddassist.scenarios.draft import Section
from bddassist.scenarios.writing import table_text
from step_index.errors import UserError
from step_index.model import STEP_TYPES, StepType

ROWS_SHOWN = 12


def request(turn: Turn, text: str, section: Section = "steps", at: int | None = None) -> None:
    """One step gives a card; several steps, pasted Gherkin or a list of criteria give a proposal."""
    if not turn.project.definitions:
        raise UserError("I found no steps in this project.", "Open the folder that holds its features.")
    if section == "steps" and at is None and (document := read_document(turn, text)):
        present(turn, document)
        return
    if at is not None:
        neighbour = turn.draft.section(section)[min(at, len(turn.draft.section(section)) - 1)]
        present(turn, Card(line=read_line(turn, text, neighbour.type), section=section, at=at))
        return
    if section == "steps" and (proposal := _continued(turn, text)):
        present(turn, proposal)
        return
    lines = read_lines(turn, text, hint="given" if section != "steps" else None)
    _mention_unconfirmed(turn, lines)
    if len(lines) == 1:
        present(turn, Card(line=lines[0], section=section))
    else:
        present(turn, Proposal(lines=tuple(lines), section=section))


def _continued(turn: Turn, text: str) -> Proposal | None:
    """An And, or a Then after a When, goes on from the steps that wait. Any other request replaces them."""
    pending, lines = turn.pending, waiting_lines(turn)
    if isinstance(pending, Card) and pending.at is None and pending.line.status == "ready":
        pending = Proposal(lines=lines, section=pending.section)
    if not isinstance(pending, Proposal) or pending.section != "steps":
        return None
    keyword, _ = split_keyword(without_asides(text), turn.project.language)
    later = STEP_TYPES[STEP_TYPES.index(lines[-1].step.type) + 1 :]
    if keyword not in ("and", "but", *later) and not re.match(r"(?i)(?:also|plus|add|I forgot)\b", text):
        return None
    return pending.changed(lines=(*lines, *read_lines(turn, text, after=lines)))


def _mention_unconfirmed(turn: Turn, new: Sequence[Line]) -> None:
    """Other words for the same step, or for one that was in doubt, lose nothing."""
    kept = {line.offer.definition for line in new if line.offer}
    wanted = [old for old in waiting_lines(turn) if old.status == "ready" or old.missing]
    lost = [old for old in wanted if old.offers[0].definition not in kept]
    if lost:
        what = f"“{guide.sentence(lost[0].step)}”" if len(lost) == 1 else guide.count(len(lost), "step")
        turn.say(f"I have left out {what}, which you had not confirmed.")


def offer(
    turn: Turn, definition_id: str, type: StepType | None = None, values: Sequence[str | None] = ()
) -> None:
    definition = definition_of(turn, definition_id)
    type = type or definition.type or next_type(turn.context)
    present(turn, Card(line=sure_line(turn, turn.workspace.matcher.candidate(definition, type, values))))


def edit_step(turn: Turn, index: int, section: Section = "steps") -> None:
    step = turn.draft.step(index, section)
    candidate = bound(turn, step)
    line = sure_line(turn, candidate, step) if candidate else Line(wish=step, status="missing")
    turn.wait_for(Card(line=line, section=section, at=index, replaces=True))
    turn.say(f"What should change in step {index + 1}? Give me a new value, or the whole step in new words.")


def change_step(turn: Turn, index: int, text: str) -> None:
    step = turn.draft.step(index)
    present(turn, Card(line=reread_line(turn, text, step, bound(turn, step)), at=index, replaces=True))


def change_values(turn: Turn, index: int, candidate: Candidate) -> None:
    """The step stays the one that was confirmed, so this applies at once, unless a value is in doubt."""
    old, line = bound(turn, turn.draft.step(index)), sure_line(turn, candidate, turn.draft.step(index))
    if line.status != "ready":
        present(turn, Card(line=line, at=index, replaces=True))
        return
    step = line.step
    turn.change(turn.draft.replace_step(index, step), f"changed step {index + 1} to “{step.text}”")
    notes = "".join(f" ({value.note})" for value in candidate.values if value.note)
    others = {
        value.text for each in turn.draft.steps if (found := bound(turn, each)) for value in found.values
    }
    options = [
        button(
            f"Change “{was.text}” in the other steps too", "replace_everywhere", old=was.text, new=now.text
        )
        for was, now in zip(old.values if old else (), candidate.values, strict=False)
        if was.text and now.text and was.text != now.text and was.text in others and not read_number(was.text)
    ]
    turn.say(f"Step {index + 1} now reads “{guide.sentence(step)}”.{notes}", options=options)


def remove_step(turn: Turn, index: int, section: Section = "steps") -> None:
    change = f"removed “{guide.sentence(turn.draft.step(index, section))}”"
    turn.apply(turn.draft.remove_step(index, section), change)


def remove_steps(turn: Turn, indexes: Sequence[int]) -> None:
    draft = turn.draft
    for index in sorted(set(indexes), reverse=True):
        draft = draft.remove_step(index)
    turn.apply(draft, f"removed steps {guide.listed([str(index + 1) for index in sorted(set(indexes))])}")


def repeat_step(turn: Turn, index: int) -> None:
    present(turn, Card(line=exact_line(turn, turn.draft.step(index), turn.context)))


def retype_step(turn: Turn, index: int, type: StepType) -> None:
    step = turn.draft.step(index)
    if candidate := bound(turn, step):
        require_type(turn, candidate.definition.id, type)
    draft = turn.draft.replace_step(index, step.changed(type=type))
    turn.apply(draft, f"made step {index + 1} a {type.capitalize()}")


def move_step(turn: Turn, index: int, to: int, section: Section = "steps") -> None:
    turn.apply(turn.draft.move_step(index, to, section), f"moved step {index + 1} to place {to + 1}")


def swap_steps(turn: Turn, first: int, second: int) -> None:
    draft = turn.draft
    swapped = draft.replace_step(first, draft.step(second)).replace_step(second, draft.step(first))
    turn.apply(swapped, f"swapped steps {first + 1} and {second + 1}")


def move_to_background(turn: Turn, *indexes: int) -> None:
    draft = turn.draft
    for moved, index in enumerate(sorted(indexes)):
        draft = draft.move_to_background(index - moved)
    turn.apply(
        draft, f"moved {guide.count(len(indexes), 'step')} to the background, which all scenarios share"
    )


def set_table(turn: Turn, index: int, rows: Sequence[Sequence[str]], section: Section = "steps") -> None:
    change = f"given step {index + 1} a table of {guide.count(len(rows) - 1, 'row')}"
    draft = turn.draft.with_table(index, rows, section)
    shown = table_text(draft.step(index, section).table) if len(rows) <= ROWS_SHOWN else ""
    turn.apply(draft, change if rows else "removed the table", shown)


def set_doc_string(turn: Turn, index: int, text: str | None, section: Section = "steps") -> None:
    change = "removed the text" if text is None else f"put the text under step {index + 1}"
    turn.apply(turn.draft.with_doc_string(index, text, section), change)
