"""Changing, removing and moving steps."""

import re

from bddassist.agent import references
from bddassist.agent.offers import bound
from bddassist.agent.operations import answers, steps
from bddassist.agent.pending import Card, Proposal
from bddassist.agent.references import numbered_steps
from bddassist.agent.routing.readings import GAP, Reading
from bddassist.agent.sentences import TYPES
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.errors import UserError

_POINTS = frozenset(
    {"step", "steps", "line", "lines", "given", "when", "then", "one", "check", "it", "that", "this"}
)
_RETYPING = re.compile(
    r"(?i)(?:no,? )?(?:make |change |turn )?(?P<step>it|that|this|(?:step|line) \d+|the \w+ (?:step|one))"
    r"(?:[’']s| is| should be| to| into)? an? \W?(?P<type>given|when|then)\W?(?: step)?(?: instead)?\W*"
)


def _points_at_a_step(turn: Turn, reading: Reading) -> bool:
    """ "Remove the lamp" is a step to add, unless it spells out one that is there."""
    is_spelt_out = any(references.is_quoted(step, reading.message) for step in numbered_steps(turn))
    return is_spelt_out or bool(_POINTS.intersection(reading.words)) or reading.words[-1] in ("2", "last")


@tool(
    """change step 2 to … | change the second step to … | change the last step to …
    change the when step to … | replace step 2 with … | replace the last step with … | replace line 2 by …
    swap step 2 for … | switch step 2 to … | step 2 should be … | step 2 should say …
    the second step should read … | the last line should be … | step 2: … | make step 2 …
    make the second step say … | make the last one … | let step 2 be … | step 2 needs to be …
    step 2 is now … | edit step 2 to … | edit step 2: … | update step 2 to …
    modify the second step so that … | rewrite step 2 as … | reword step 2: … | correct step 2 to …
    fix step 2, it should be … | set step 2 to … | amend step 2 to read … | in step 2 use … | in step 2, …
    for step 2 use … instead | in the second step make it … | on line 2 put … | in step 2 change 2 to 2
    change 2 to 2 in step 2 | use … in step 2 | instead of step 2, … | turn step 2 into …
    change the then to … | the given should be … | change the step about the door to …
    alter the final step: … | edit step 2 | change step 2 | modify the last step
    I want to change the second step | fix line 2 | step 2 is wrong | reword the when step
    let me edit the second one | adjust step 2 | tweak the last step | revise the second step
    change step 2 so that … | change step 2 so it says … | change step 2 into … | change step 2: …
    edit step 2 so … | edit step 2 to say … | update the second step to say … | update step 2 with …
    swap the second step for … | swap out step 2 for … | substitute step 2 with …
    replace the second one with … | make step 2 read … | have step 2 say … | the second step should be …
    the second step ought to say … | step 2 becomes … | step 2 must be … | the when should be …
    the when step should say … | replace the when with … | rephrase step 2 as … | revise step 2 to …
    adjust step 2 to … | redo step 2 as … | overwrite step 2 with … | for the second step, … | for step 2: …
    put … in place of step 2 | use … for step 2 | use … as the second step | I want step 2 to be …
    I'd like the second step to say … | no, step 2 should be … | change the baking step to …
    in the last step, change it to … | make the second step … | make the last step …
    let the second step be …""",
    applies=_points_at_a_step,
)
def change_step(turn: Turn, step: str, text: str = "") -> None:
    """Replace a step, given by its number, with new words."""
    named = re.search(r"(?i)\b(?:step|line) #?\d+", step)
    index = references.one_step(turn, named[0] if named else step, numbered_steps(turn))
    words = text if text or not named or GAP in step else step.replace(named[0], "")
    is_bare = not text and not re.search(r"\d", words if named else "")
    if isinstance(turn.pending, Proposal):
        if is_bare:
            turn.say(f"Tell me in one go, as in “change step {index + 1} to …”.")
        else:
            answers.reword(turn, words, index)
    elif is_bare:
        steps.edit_step(turn, index)
    elif re.match(
        r"(?i)\W*(?:in\W+)?(?:change|replace|swap|make|set)\b|.*\b(?:instead of|rather than)\b", words
    ):
        _amend(turn, index, words)
    else:
        steps.change_step(turn, index, words)


def _amend(turn: Turn, index: int, words: str) -> None:
    old = bound(turn, turn.draft.step(index))
    if old and (new := turn.workspace.matcher.amend(old, words)):
        steps.change_values(turn, index, new)
    else:
        steps.change_step(turn, index, words)


@tool(
    """remove step 2 | delete step 2 | drop step 2 | remove the last step | delete the second step
    erase line 2 | get rid of the last step | take out step 2 | take the last step out
    take away the second step | cut the final step | scrap step 2 | ditch the last line | lose the second step
    strike the last step | kill step 2 | bin that step | discard the last step | throw away step 2
    omit step 2 | leave out the second line | cross out step 2 | remove 2 | remove that step | delete that
    remove it | take that out | delete the last one | drop the previous step | del 2 | remove the when step
    delete the then | drop the last given | remove the last check | remove steps 2 and 2
    delete the last 2 steps | I don't need step 2 | we don't need the last step
    I don't want that last line any more | step 2 can go | the last step should go | step 2 is not needed
    the second step is unnecessary | forget step 2 | that last step shouldn't be there
    remove the step I just added | take the second step off the scenario | remove the step about …
    delete the step that says … | drop the line with … | get rid of the step where … | remove the … step
    delete the … line | remove … | delete … | take out … | scratch the last step | scratch step 2
    pop the last step | wipe step 2 | eliminate the last step | take off the last step
    chop the last line off | cancel step 2 | clear step 2 | trash the second step | dump the last step
    nix the final step | the last step is wrong, remove it | delete the most recent step
    remove that last one | get rid of that | get rid of the last one | delete what I just added
    lose that last bit | remove steps 2 to 2 | delete everything after step 2""",
    applies=_points_at_a_step,
)
def remove_step(turn: Turn, step: str) -> None:
    """Remove a step, given by its number or as "last"."""
    if isinstance(turn.pending, Card) and not references.steps_named(turn, step, numbered_steps(turn)):
        answers.decline(turn)
        return
    named = references.steps_named(turn, step, numbered_steps(turn)) or [
        references.one_step(turn, step, numbered_steps(turn))
    ]
    if isinstance(turn.pending, Proposal):
        for index in sorted(set(named), reverse=True):
            answers.drop_line(turn, index)
    elif len(named) == 1:
        steps.remove_step(turn, named[0])
    else:
        steps.remove_steps(turn, named)


@tool(
    """repeat step 2 | duplicate the last step | copy step 2 | repeat the last step | duplicate step 2
    do step 2 again | the same step again | add that step once more | clone the second step""",
    applies=lambda turn, reading: bool(turn.draft.steps) and "step" in reading.words,
    for_model=False,
)
def repeat_step(turn: Turn, message: str) -> None:
    steps.repeat_step(turn, references.one_step(turn, message, turn.draft.steps))


@tool(claims=lambda turn, message: bool(_RETYPING.fullmatch(message)))
def change_keyword(turn: Turn, message: str) -> None:
    found = _RETYPING.fullmatch(message)
    assert found
    type, known = TYPES[found["type"].lower()], numbered_steps(turn)
    if isinstance(turn.pending, Card) and not references.places(found["step"], len(known)):
        answers.retype(turn, type)
    elif isinstance(turn.pending, Proposal):
        answers.retype(turn, type, references.one_step(turn, found["step"], known))
    else:
        steps.retype_step(turn, references.one_step(turn, found["step"], known), type)


@tool(
    """move step 2 up | move step 2 down | move the last step up | move it up | move that one down
    shift step 2 up one | move step 2 before step 2 | put step 2 after step 2
    move the second step above the second | place line 2 below line 2 | move step 2 to the top
    move the last step to the beginning | put step 2 at the end | move step 2 to position 2
    make step 2 the second step | step 2 should come second | step 2 goes before step 2
    the last step belongs at the start | put the second step last | bring step 2 forward
    push the second step down | step 2 should come earlier | raise step 2 | swap steps 2 and 2
    switch step 2 and step 2 | exchange the second and second steps | swap the last 2 steps
    flip the order of steps 2 and 2 | reorder the steps so that 2 comes before 2
    steps 2 and 2 should trade places | move it to the end | move that to the top | put it second""",
    applies=_points_at_a_step,
)
def move_step(turn: Turn, message: str) -> None:
    """Move or swap steps, as in "move step 3 before step 2"."""
    count = len(turn.draft.steps)
    distance = re.search(r"(?i)\b(up|down)\b(?: by)?( \w+)?", message)
    named = references.places(message[: distance.start()] if distance else message, count)
    is_relative = distance or re.search(r"(?i)\b(?:earlier|later|higher|lower|forward|raise)\b", message)
    if len(named) < (1 if is_relative else 2):
        named.insert(
            0,
            references.one_step(turn, re.split(r"(?i)\b(?:to|before|after)\b", message)[0], turn.draft.steps),
        )
    if len(named) > 1 and re.search(
        r"(?i)\b(?:swap|switch|exchange|flip|trade|reverse|interchange)", message
    ):
        steps.swap_steps(turn, named[0], named[1])
    elif len(named) > 1:
        index, to = named[:2]
        to -= bool(re.search(r"(?i)\b(?:before|above|ahead|in front)\b", message)) and index < to
        to += bool(re.search(r"(?i)\b(?:after|below|under|behind)\b", message)) and index > to
        steps.move_step(turn, index, to)
    elif is_relative:
        places = references.times(distance[2] or "") if distance else 1
        down = re.search(r"(?i)\b(?:down|later|lower)\b", message)
        steps.move_step(
            turn, named[0], min(named[0] + places, count - 1) if down else max(named[0] - places, 0)
        )
    else:
        raise UserError(
            "I cannot tell where that step should go.", "Say it like this: move step 3 before step 2."
        )


@tool(
    """move step 2 to the background | put the second step in the background | make step 2 a background step
    make that the background | move it to the background | move the givens into a background
    use step 2 as background | turn the second 2 steps into a background | step 2 belongs in the background
    share step 2 with all scenarios | step 2 should run before every scenario
    make the given common to every scenario | add a background | background: … | add a background: …
    add … to the background | put … in the background | the background is … | add a background step: …
    before every scenario, … | for all scenarios, … | every scenario starts with …
    make step 2 part of the background | step 2 should be in the background""",
    applies=lambda turn, reading: reading.words[:3] != ("the", "background", "is") or reading.is_marked,
)
def add_background(turn: Turn, step: str = "", text: str = "") -> None:
    """Move a step to the background that all scenarios share, or add a new step there."""
    draft = turn.draft
    if text and not re.fullmatch(
        r"(?i)(?:the |that |this )?(?:\w+ )?(?:steps?|givens?|one|it|that)(?: \d+)?", text
    ):
        steps.request(turn, text, "background")
    elif re.search(r"(?i)\bgivens\b|\bgiven steps\b", words := f"{step} {text}") and draft.steps:
        steps.move_to_background(
            turn, *(index for index, each in enumerate(draft.steps) if each.type == "given")
        )
    elif named := references.steps_named(turn, words, draft.steps):
        steps.move_to_background(turn, *named)
    elif re.search(r"(?i)\b(?:it|that|this)\b", words):
        steps.move_to_background(turn, references.one_step(turn, words, draft.steps))
    else:
        turn.ask("What should be set up before every scenario?", "add_background")


@tool(
    """remove the background | delete the background | drop the background | clear the background steps
    no background | get rid of the background | remove background step 2
    delete the second step of the background""",
    applies=lambda turn, reading: bool(turn.draft.background) and "background" in reading.words,
    for_model=False,
)
def remove_background(turn: Turn, message: str) -> None:
    if named := references.places(message, len(turn.draft.background)):
        steps.remove_step(turn, named[0], "background")
    else:
        turn.apply(turn.draft.changed(background=()), "removed the background")
