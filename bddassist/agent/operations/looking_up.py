"""Answers from the project's own steps and from the draft. None of them changes anything."""

from pathlib import PurePosixPath

from bddassist.agent import guide
from bddassist.agent.events import Option
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers
from bddassist.agent.turn import Turn, button
from bddassist.scenarios.parts import Step
from bddassist.scenarios.saving import default_file
from step_index.model import Definition, StepType
from step_index.search.wording import words

MOST_STEPS = 8
NEAR, CLOSE = 0.2, 0.45  # least scores of the index
RELEVANT = 0.7  # of the best score


def find_steps(turn: Turn, topic: str, type: StepType | None) -> None:
    if not topic:
        typed = [each for each in turn.project.definitions if _is_of(each, type)]
        most_used = sorted(typed, key=lambda each: -len(turn.project.usages(each)))[:MOST_STEPS]
        turn.say("These are the steps that the project uses most.", options=map(_offer, most_used))
    elif found := steps_about(turn, topic, NEAR, type) or steps_about(turn, topic, NEAR):
        turn.say(f"The project has these for “{topic}”. Pick one to use it.", options=found)
    else:
        propose = button("Propose a new step", "propose_step")
        turn.say(f"I found no step about “{topic}”. Try another word for it.", options=[propose])


def steps_about(turn: Turn, topic: str, least: float, type: StepType | None = None) -> list[Option]:
    """Those that have the topic's very words come first."""
    hits = turn.workspace.index.search(topic, MOST_STEPS * 4, lambda entry: _is_of(entry.definition, type))
    asked = _stems(topic) - {"the", "a", "an"}
    named = [hit for hit in hits if asked and asked <= _stems(hit.definition.pattern.sentence)]
    alike = [hit for hit in hits if hit not in named and hit.score >= max(hits[0].score * RELEVANT, least)]
    return [_offer(hit.definition) for hit in (named + alike)[:MOST_STEPS]]


def explain_step(turn: Turn, step: Step) -> None:
    candidate, name = bound(turn, step), f"“{guide.sentence(step)}”"
    if candidate is None:
        propose = button("Propose it as a new step", "propose_step")
        turn.say(f"The project has no code for {name} yet.", options=[propose])
        return
    definition = candidate.definition
    role = {"given": "sets the scene", "when": "makes something happen", "then": "checks a result"}[step.type]
    said = f" Its developers say: {definition.doc}" if definition.doc else ""
    others = [each.text for each in turn.project.usages(definition) if each.text != step.text]
    uses = guide.listed([f"“{text}”" for text in list(dict.fromkeys(others))[:2]])
    turn.say(f"{name} {role}.{f' Other scenarios have {uses}.' * bool(uses)}{said}")


def show_status(turn: Turn) -> None:
    draft = turn.draft
    name = f"“{draft.title}”" if draft.title else "The scenario, which has no title yet,"
    file = draft.origin.file if draft.origin else PurePosixPath(default_file(turn.project, draft)).name
    if draft.is_saved:
        state = f"It is saved in {file}."
    elif draft.origin:
        state = f"Your changes are not saved in {file} yet."
    else:
        state = f"It is not saved yet; “save” would put it in {file}."
    tags = f" and the tags {' '.join(draft.tags)}" * bool(draft.tags)
    turn.say(f"{name} has {guide.count(len(draft.steps), 'step')}{tags}. {state}")


def suggest_next(turn: Turn) -> None:
    options = guide.likely_steps(turn)
    turn.say("Other scenarios go on like this." if options else guide.what_next(turn.draft), options=options)


def show_choices(turn: Turn) -> None:
    """For someone who does not know what to answer."""
    blank, line = answers.wanted_blank(turn), answers.line_at(turn, 0)
    if blank and (values := blank.choices or blank.seen):
        known = "It can be" if blank.choices else "Other scenarios use"
        turn.say(f"“{blank.label}” is yours to choose. {known} {guide.listed(values, 'or')}.")
    elif blank:
        turn.say(f"No scenario has a value for “{blank.label}” yet. Type the one that you want to test.")
    else:
        found = steps_about(turn, line.wish.text, 0)
        turn.say("These steps come nearest. Pick one, or say it in other words.", options=found)


def _is_of(definition: Definition, type: StepType | None) -> bool:
    return type is None or (definition.type or definition.written_as) in (type, None)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text)}


def _offer(definition: Definition) -> Option:
    keyword = (definition.type or definition.written_as or "").capitalize()
    label = f"{keyword} {definition.pattern.sentence}".strip()
    return button(label, "offer_step", definition.doc.partition("\n")[0], definition=definition.id)
