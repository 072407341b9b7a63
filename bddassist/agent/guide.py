"""What the assistant says to lead the way. All of it is an offer: the person may go in any order."""

from collections.abc import Sequence

from bddassist.agent.events import Option
from bddassist.agent.pending import Card, Line, Proposal
from bddassist.agent.turn import Turn, button
from bddassist.scenarios.draft import Draft
from bddassist.scenarios.example import things_to_try
from bddassist.scenarios.parts import Step
from bddassist.scenarios.suggestions import next_steps

GREETING = (
    "Hello! What would you like to test? Tell me the user story (“As a …, I want …, so that …”), "
    "or just say what should happen, in your own words."
)
SURE = "Shall I add this step?"
UNSURE = "I am not sure of this one. Is it what you mean?"
PLAUSIBLE = 0.05  # below this, the nearest step is not worth a "did you mean"


def sentence(step: Step) -> str:
    return f"{step.type.capitalize()} {step.text}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def what_next(draft: Draft) -> str:
    last = draft.steps[-1].type if draft.steps else None
    if last is None and not draft.background:
        return "What is the situation at the start? (Given\u00a0…)"
    if last in (None, "given"):
        return "Anything more to set up, or what happens? (When\u00a0…)"
    if last == "when":
        return "What should the result be? (Then\u00a0…)"
    if draft.placeholders and not draft.example_rows:
        return f"Now give me an example with {listed(draft.placeholders)}, or paste a table of them."
    return "Add more, or say “run it” or “save”."


def nearest_is_plausible(line: Line) -> bool:
    return bool(line.offers) and line.offers[0].probability >= PLAUSIBLE


def question_about(pending: Card | Proposal) -> str:
    if isinstance(pending, Proposal):
        return _about_proposal(pending)
    line = pending.line
    if line.missing:
        return _which_value(line)
    if line.status == "missing":
        if nearest_is_plausible(line):
            return f"I found no step that says that. Did you mean “{line.offers[0].text}”?"
        return "I found no step that says that. Try other words, or propose it as a new step."
    if pending.replaces and pending.at is not None:
        doubt = "I am not sure of this one. " if line.status == "ask" else ""
        return f"{doubt}Shall step {pending.at + 1} read like this?"
    return UNSURE if line.status == "ask" else SURE


def suggestions(turn: Turn) -> tuple[Option, ...]:
    if turn.pending:
        return ()
    if len(turn.chat.entries) == 1 and (ideas := things_to_try(turn.project.root)):
        return tuple(button(idea, "send", text=idea) for idea in ideas)
    return likely_steps(turn)


def likely_steps(turn: Turn) -> tuple[Option, ...]:
    return tuple(
        button(
            f"{step.type.capitalize()} {step.text}",
            "offer_step",
            definition=step.definition.id,
            type=step.type,
            values=list(step.values),
        )
        for step in next_steps(turn.project, turn.draft)
    )


def _which_value(line: Line) -> str:
    blank = line.offers[0].blanks[line.missing[0]]
    question = f"What should “{blank.label}” be in “{line.step.text}”?"
    if blank.choices:
        return f"{question} It can be {listed(blank.choices, 'or')}."
    return f"{question} Other scenarios use {listed(blank.seen[:3], 'or')}." if blank.seen else question


def _about_proposal(proposal: Proposal) -> str:
    if incomplete := [line for line in proposal.lines if line.missing]:
        return _which_value(incomplete[0])
    if len(proposal.lines) == 1 and not proposal.headings and proposal.lines[0].offer:
        return question_about(Card(line=proposal.lines[0]))
    scenarios = sum(heading.section == "steps" for heading in proposal.headings)
    made = count(scenarios, "scenario") if scenarios > 1 else count(len(proposal.lines), "step")
    words = [f"I made {made} of that."]
    for status, remark in (
        ("ask", "I am not sure of {}."),
        ("missing", "The project has no step yet for {}."),
    ):
        if numbers := [str(n) for n, line in enumerate(proposal.lines, 1) if line.status == status]:
            words.append(remark.format(f"{'line' if len(numbers) == 1 else 'lines'} {listed(numbers)}"))
    return " ".join([*words, "Shall I add them?"])
