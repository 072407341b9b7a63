"""Puts confirmed steps into the draft."""

from collections.abc import Sequence

from bddassist.agent import guide
from bddassist.agent.offers import candidate_of
from bddassist.agent.pending import Card, Heading, Line, Proposal
from bddassist.agent.turn import Turn, button
from bddassist.glue.progress import marked
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.outlines import example_faults
from bddassist.scenarios.saved import duplicates_of


def join_card(turn: Turn, card: Card) -> None:
    step = card.line.step
    if card.replaces and card.at is not None:
        draft, done = turn.draft.replace_step(card.at, step, card.section), f"changed step {card.at + 1} to"
    else:
        draft, done = turn.draft.add_step(step, card.at, card.section), "added"
    _learn(turn, [card.line])
    turn.wait_for(None)
    change = f"{done} “{guide.sentence(step)}”"
    turn.change(marked(turn.project, draft), change)
    _follow_up(turn, change + ("" if card.section == "steps" else " to the background"), [card.line])


def join_proposal(turn: Turn, proposal: Proposal) -> None:
    drafts = [marked(turn.project, draft) for draft in _drafts(turn.draft, proposal)]
    _learn(turn, proposal.lines)
    turn.wait_for(None)
    change = f"added {guide.count(len(proposal.lines), 'step')}"
    if len(drafts) > 1 or (proposal.headings and turn.draft.steps and _starts_scenario(proposal.headings)):
        change = f"written {guide.count(len(drafts), 'scenario')}"
        turn.begin(drafts, change)
    else:
        turn.change(drafts[0], change)
    _follow_up(turn, change, proposal.lines)


def _starts_scenario(headings: Sequence[Heading]) -> bool:
    return any(heading.section == "steps" for heading in headings)


def _drafts(draft: Draft, proposal: Proposal) -> list[Draft]:
    """One for each scenario heading. Lines under no heading belong to the draft as it stands."""
    starts = [heading.line for heading in proposal.headings]
    for line in proposal.lines[: starts[0] if starts else None]:
        draft = draft.add_step(line.step, section=proposal.section)
    drafts: list[Draft] = []
    for heading, end in zip(proposal.headings, [*starts[1:], None], strict=False):
        steps = [line.step for line in proposal.lines[heading.line : end]]
        if heading.section != "steps":
            draft = draft.changed(**{heading.section: steps})
        elif steps:
            base = draft.next_scenario() if drafts or draft.steps else draft
            if heading.outline.feature_title not in ("", base.feature_title):
                base = base.changed(story="", feature_tags=())
            given = {name: value for name, value in heading.outline if value}
            drafts.append(base.changed(**{**given, "steps": steps}))
    return drafts or [draft]


def _learn(turn: Turn, lines: Sequence[Line]) -> None:
    for line in lines:
        if line.offer:
            candidate = candidate_of(turn, line.offer)  # also checks that the project still has the step
            if line.mended and not line.amended:
                turn.workspace.matcher.learn(line.wish.text, candidate)


def _follow_up(turn: Turn, change: str, lines: Sequence[Line]) -> None:
    done, options = f"I have {change}.", []
    if any(not line.offer for line in lines):
        done += " It cannot run until a developer has written what the project lacks."
        options.append(button("Propose it as a new step", "propose_step"))
    if not _ask_for_attachment(turn, done, lines):
        others = enumerate(turn.state.work.others)
        options += [button(f"Look at “{draft.title}”", "switch_scenario", index=i) for i, draft in others]
        turn.say(f"{done} {guide.what_next(turn.draft)}", options=options, tone="success")
    if turn.draft.example_rows:
        for fault in example_faults(turn.project, turn.draft)[:1]:
            turn.say(fault, tone="warning")
    if any(step.type == "then" for step in turn.draft.steps):
        warn_of_duplicates(turn)


def _ask_for_attachment(turn: Turn, done: str, lines: Sequence[Line]) -> bool:
    for line in lines:
        if not (offer := line.offer) or line.step.table or line.step.doc_string is not None:
            continue
        if offer.takes_table:
            columns = f" Its columns are {guide.listed(offer.table_columns)}." if offer.table_columns else ""
            turn.ask(f"{done} “{offer.text}” needs a table: type or paste the rows.{columns}", "add_table")
            return True
        if offer.takes_doc_string:
            turn.ask(f"{done} “{offer.text}” needs a block of text. What should it say?", "add_text_block")
            return True
    return False


def warn_of_duplicates(turn: Turn) -> None:
    if twins := duplicates_of(turn.project, turn.draft):
        options = [
            button(f"Open “{twin.title}”", "open_saved", twin.feature_title, file=twin.file, line=twin.line)
            for twin in twins[:3]
        ]
        turn.say(f"“{twins[0].title}” already has just these steps.", options=options, tone="warning")
