"""Answers to what is pending. `confirm` is the only way by which a step joins the draft."""

from collections.abc import Collection, Mapping, Sequence

from bddassist.agent import confirming, guide
from bddassist.agent.events import Call
from bddassist.agent.offers import candidate_of, offer_of, require_type
from bddassist.agent.operations import joining
from bddassist.agent.pending import Blank, Card, Confirmation, Line, Proposal
from bddassist.agent.requests import reread_line
from bddassist.agent.toolbox import use
from bddassist.agent.turn import Turn, button
from bddassist.matching.results import Candidate
from step_index.errors import UserError
from step_index.model import StepType


def present(turn: Turn, pending: Card | Proposal) -> None:
    turn.wait_for(pending)
    turn.say(guide.question_about(pending))


def confirm(turn: Turn) -> None:
    match turn.pending:
        case Confirmation() as confirmation:
            confirming.carry_out(turn, confirmation)
        case Proposal() as proposal if any(line.missing for line in proposal.lines):
            present(turn, proposal)
        case Proposal() as proposal:
            joining.join_proposal(turn, proposal)
        case Card() as card:
            card = with_nearest(card)
            if card.line.missing:
                present(turn, card)
            elif not card.line.offer:
                use(turn, Call(tool="propose_step"))
            else:
                joining.join_card(turn, card)
        case _:
            turn.say(f"Nothing is waiting for a yes. {guide.what_next(turn.draft)}")


def confirm_with(turn: Turn, values: Mapping[int, str]) -> None:
    turn.wait_for(_with_line(turn, 0, _with_values(turn, line_at(turn, 0), values)))
    confirm(turn)


def decline(turn: Turn) -> None:
    pending = turn.pending
    turn.wait_for(None)
    if isinstance(pending, Confirmation):
        turn.say("All right, I have left everything as it was.")
    elif pending:
        turn.say("All right, I have left that out. What would you like instead?")
    else:
        undo = [button(f"Undo: {version.change}", "undo") for version in turn.state.past[-1:]]
        turn.say("All right. Nothing was waiting, so nothing has changed.", options=undo)


def none_of_these(turn: Turn, line: int = 0) -> None:
    """Leaves the person's own words on offer, as a step that the project lacks."""
    turn.wait_for(_with_line(turn, line, Line(wish=line_at(turn, line).wish, status="missing")))
    turn.say("Then the project may not have this step. Try other words, or propose it as a new step.")


def keep_wording(turn: Turn) -> None:
    """Confirms the person's own words, although no step of the project says them."""
    if isinstance(card := turn.pending, Card):
        joining.join_card(turn, card.changed(line=Line(wish=card.line.wish, status="missing")))
    else:
        confirm(turn)


def pick(turn: Turn, alternative: int, line: int = 0) -> None:
    present(turn, _with_alternative(turn, alternative, line))


def confirm_alternative(turn: Turn, alternative: int) -> None:
    turn.wait_for(_with_alternative(turn, alternative, 0))
    confirm(turn)


def _with_alternative(turn: Turn, alternative: int, line: int) -> Card | Proposal:
    old = line_at(turn, line)
    if not 0 <= alternative < len(old.alternatives):
        raise UserError("There is no such alternative.", "Pick one of those shown, or say it in other words.")
    return _with_line(turn, line, _picked(old, alternative))


def replace_line(turn: Turn, new: Line, line: int) -> None:
    present(turn, _with_line(turn, line, new))


def set_values(turn: Turn, values: Mapping[int, str], line: int = 0) -> None:
    replace_line(turn, _with_values(turn, line_at(turn, line), values), line)


def show(turn: Turn, candidate: Candidate, line: int) -> None:
    replace_line(turn, _showing(turn, line_at(turn, line), candidate), line)


def amend(turn: Turn, candidate: Candidate, line: int) -> None:
    """The person has changed their mind, which says nothing about how well they were understood."""
    replace_line(turn, _showing(turn, line_at(turn, line), candidate).changed(amended=True), line)


def replace_value(turn: Turn, old: str, new: str) -> None:
    """In every waiting line that has it."""
    for index, line in enumerate(waiting_lines(turn)):
        blanks = enumerate(line.offer.blanks if line.offer else ())
        if values := {slot: new for slot, blank in blanks if blank.text == old}:
            turn.wait_for(_with_line(turn, index, _with_values(turn, line, values).changed(amended=True)))
    replace_line(turn, line_at(turn, 0), 0)


def reword(turn: Turn, text: str, line: int = 0) -> None:
    old = line_at(turn, line)
    new = reread_line(turn, text, old.step, candidate_of(turn, old.offer) if old.offer else None)
    replace_line(turn, new, line)


def retype(turn: Turn, type: StepType, line: int = 0) -> None:
    old = line_at(turn, line)
    new = old.changed(wish=old.wish.changed(type=type))
    if old.offer:
        require_type(turn, old.offer.definition, type)
        new = new.changed(offers=(old.offer.changed(type=type), *old.alternatives))
    replace_line(turn, new, line)


def attach(
    turn: Turn, table: Sequence[Sequence[str]] = (), doc_string: str | None = None, line: int = 0
) -> None:
    old = line_at(turn, line)
    replace_line(turn, old.changed(wish=old.wish.changed(table=table, doc_string=doc_string)), line)


def drop_lines(turn: Turn, lines: Collection[int]) -> None:
    for line in lines:
        line_at(turn, line)
    proposal, kept = turn.pending, [each for i, each in enumerate(waiting_lines(turn)) if i not in lines]
    if not isinstance(proposal, Proposal) or not kept:
        decline(turn)
        return
    headings = [
        each.changed(line=each.line - sum(i < each.line for i in lines)) for each in proposal.headings
    ]
    present(turn, proposal.changed(lines=kept, headings=headings))


def keep_lines(turn: Turn, kept: Collection[int]) -> None:
    drop_lines(turn, set(range(len(waiting_lines(turn)))) - set(kept))


def offer_other_words(turn: Turn, line: int) -> None:
    """For a line of a proposal that is wrong, in a way that the person has not told."""
    place, others = f"line {line + 1}", line_at(turn, line).alternatives
    sentences = [f"{offer.type.capitalize()} {offer.text}" for offer in others if not offer.missing]
    options = [button(text, "change_step", step=place, text=text) for text in sentences]
    turn.say(
        f"Say “change {place} to …”, or pick one of these.",
        options=[*options, button("Remove it", "remove_step", step=place)],
    )


def require_no_proposal(turn: Turn) -> None:
    """Numbers then count the proposal's lines, which have no place in the scenario yet."""
    if isinstance(turn.pending, Proposal):
        raise UserError(
            "Those steps are not in the scenario yet.", "Say yes to add them, and then ask again."
        )


def require_steps(turn: Turn) -> None:
    if waiting_lines(turn) and not turn.draft.steps:
        raise UserError("No step is confirmed yet.", "Say yes to what I proposed, or correct it first.")


def with_nearest(card: Card) -> Card:
    """A yes or a value, after "did you mean …?", takes up that step."""
    is_asked = card.line.status == "missing" and guide.nearest_is_plausible(card.line)
    return card.changed(line=_picked(card.line, 0)) if is_asked else card


def wanted_blank(turn: Turn) -> Blank | None:
    """The value that the person was last asked for."""
    line = next((line for line in waiting_lines(turn) if line.missing), None)
    return line.offers[0].blanks[line.missing[0]] if line else None


def waiting_lines(turn: Turn) -> tuple[Line, ...]:
    if isinstance(turn.pending, Card):
        return (turn.pending.line,)
    return turn.pending.lines if isinstance(turn.pending, Proposal) else ()


def line_at(turn: Turn, line: int) -> Line:
    lines = waiting_lines(turn)
    if not lines:
        raise UserError("No step is waiting for an answer.", "Say what should happen.")
    if not 0 <= line < len(lines):
        raise UserError(f"There is no line {line + 1}.", f"Choose one from 1 to {len(lines)}.")
    return lines[line]


def _with_line(turn: Turn, index: int, line: Line) -> Card | Proposal:
    pending = turn.pending
    if isinstance(pending, Proposal):
        return pending.changed(lines=(*pending.lines[:index], line, *pending.lines[index + 1 :]))
    assert isinstance(pending, Card)
    return pending.changed(line=line)


def _picked(line: Line, alternative: int) -> Line:
    chosen = line.alternatives[alternative]
    offers = (chosen, *(offer for offer in line.offers if offer != chosen))
    return line.changed(offers=offers, status=chosen.status, mended=True)


def _with_values(turn: Turn, line: Line, values: Mapping[int, str]) -> Line:
    if not line.offer:
        raise UserError("No step has been chosen yet.", "Pick one first, or say it in other words.")
    blanks = line.offer.blanks
    changed = {index: text for index, text in values.items() if text != (blanks[index].text or "")}
    if not changed:
        return line
    candidate = turn.workspace.matcher.with_values(candidate_of(turn, line.offer), changed)
    mended = line.mended or any(blanks[index].text is not None for index in changed)
    return _showing(turn, line, candidate).changed(mended=mended)


def _showing(turn: Turn, line: Line, candidate: Candidate) -> Line:
    offer = offer_of(turn, candidate)
    return line.changed(offers=(offer, *line.offers[1:]), status=offer.status)
