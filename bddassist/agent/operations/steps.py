"""Asking for steps, and editing those in the draft."""

from collections.abc import Sequence

from bddassist.agent import guide
from bddassist.agent.offers import bound, definition_of, sure_line
from bddassist.agent.operations.answers import present
from bddassist.agent.pending import Card, Line, Proposal
from bddassist.agent.requests import next_type, read_line, read_lines
from bddassist.agent.stories import read_document
from bddassist.agent.turn import Turn
from bddassist.matching.results import Candidate
from bddassist.scenarios.draft import Section
from step_index.errors import UserError
from step_index.model import StepType


def request(turn: Turn, text: str, section: Section = "steps", at: int | None = None) -> None:
    """One step gives a card; several steps, pasted Gherkin or a list of criteria give a proposal."""
    if not turn.project.definitions:
        raise UserError("I found no steps in this project.", "Open the folder that holds its features.")
    if section == "steps" and at is None and (document := read_document(turn, text)):
        present(turn, document)
        return
    if at is not None:
        neighbour = turn.draft.section(section)[min(at, len(turn.draft.section(section)) - 1)]
        present(turn, Card(line=read_line(turn, text, near=neighbour.type), section=section, at=at))
        return
    lines = read_lines(turn, text, first="given" if section != "steps" else None)
    if len(lines) == 1:
        present(turn, Card(line=lines[0], section=section))
    else:
        present(turn, Proposal(lines=tuple(lines), section=section))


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


def change_step(turn: Turn, index: int, text: str, section: Section = "steps") -> None:
    line = read_line(turn, text, like=turn.draft.step(index, section))
    present(turn, Card(line=line, section=section, at=index, replaces=True))


def change_values(turn: Turn, index: int, candidate: Candidate, section: Section = "steps") -> None:
    """The step stays the one that was confirmed, so this applies at once."""
    step = turn.draft.step(index, section).changed(text=candidate.text)
    turn.change(turn.draft.replace_step(index, step, section), f"changed step {index + 1} to “{step.text}”")
    notes = [value.note for value in candidate.values if value.note]
    turn.say(f"Step {index + 1} now reads “{guide.sentence(step)}”.{''.join(f' ({note})' for note in notes)}")


def remove_step(turn: Turn, index: int, section: Section = "steps") -> None:
    change = f"removed “{guide.sentence(turn.draft.step(index, section))}”"
    turn.apply(turn.draft.remove_step(index, section), change)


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
    turn.apply(turn.draft.with_table(index, rows, section), change if rows else "removed the table")


def set_doc_string(turn: Turn, index: int, text: str | None, section: Section = "steps") -> None:
    change = "removed the text" if text is None else f"put the text under step {index + 1}"
    turn.apply(turn.draft.with_doc_string(index, text, section), change)
