"""Yes, no and "that one". None of these is the language model's to use."""

from bddassist.agent import references
from bddassist.agent.events import Call, Reply, Said
from bddassist.agent.operations import answers
from bddassist.agent.pending import Card, Question
from bddassist.agent.routing.readings import Reading
from bddassist.agent.toolbox import tool, use
from bddassist.agent.turn import Turn
from step_index.errors import UserError


def _listed(turn: Turn) -> list[Call]:
    """The buttons under the last reply, which can be picked by number too."""
    event = next(
        (entry.event for entry in reversed(turn.chat.entries) if not isinstance(entry.event, Said)), None
    )
    options = event.options if isinstance(event, Reply) else ()
    return [option.call for option in options if option.call]


def _names_an_offer(turn: Turn, reading: Reading) -> bool:
    """A bare number beyond the list is a new value."""
    if _listed(turn) or not isinstance(card := turn.pending, Card):
        return bool(_listed(turn))
    count = len(card.line.offers)
    return not reading.message.isdecimal() or (count > 1 and reading.message in map(str, range(1, count + 1)))


def _is_a_listed_number(turn: Turn, message: str) -> bool:
    """A number is a value where one has just been asked for."""
    is_asked_for = not _listed(turn) and (answers.wanted_blank(turn) or isinstance(turn.pending, Question))
    return message.isdecimal() and not is_asked_for and _names_an_offer(turn, Reading(message, message))


@tool(
    """yes | y | yeah | yep | yup | yea | ya | aye | ok | okay | k | sure | sure thing | correct | right
    exactly | confirm | confirmed | I confirm | accept | accepted | I accept | approve | approved | agreed
    I agree | 👍 | 👌 | ✅ | that's right | that's it | that's the one | that's correct | that's fine
    that's what I meant | that one | this one | looks good | looks right | looks fine to me | sounds good
    sounds right | seems right | lgtm | all good | good | perfect | great | fine | fine by me | lovely
    excellent | brilliant | nice | cool | spot on | bingo | precisely | go ahead | go on | go for it | do it
    do that | do so | please do | proceed | carry on | continue | make it so | add it | add that | add them
    add them all | add this step | put it in | use it | use that one | take it | keep it | absolutely
    definitely | certainly | of course | indeed | affirmative | positive | by all means | alright | true
    that works | works for me | that'll do | that will work | you got it | you've nailed it
    just what I wanted | yes please | yes, that's it | yes, add it | yes, that one | yeah, go ahead
    yep, exactly | sure, go ahead | yes, do it | why not | no problem | no objections | I'm happy with that
    I like it | good to go | ship it | let's do it | roger | let's go with that | that matches
    they are all correct | all of them are right | very good | mhm | uh-huh | apply it | apply the change
    write it | that is exactly what I mean | I think so | I guess so | quite right | totally | okey dokey
    yes, save it | yes, write the file | yes, go ahead and save | confirm the change | confirm it
    confirm saving | save away | yes, run it | okay then | ok, go | go | good, add it | include it
    stick it in | lock it in | keep that | keep that step | I'll have that | that's the step
    that's the right step | right you are | you understood me | you got that right | you guessed it
    nailed it | on the money | dead on | that's good | that's great | that's ok | it's fine | it's right
    this is correct | this is good | all fine | all correct | fair enough | close enough | happy with that
    no complaints | no changes needed | nothing to change | can't argue with that | not bad | yes indeed
    yes sir | oh yes | yes of course | for sure | naturally | gladly | wonderful | awesome | super | splendid
    fantastic | amazing | neat | sweet | ideal | done | deal | checks out | that checks out
    that looks about right | that fits | it matches | that's what I want | that's what I was after
    that captures it | that does it | let's use it | go with it | accept the step | accept them all
    approve the change | sign it off | green light | thumbs up | yess | yeh | yah | yup yup | si | oui
    ja | okie | kk | ok ok | okay yes | yes thanks | please | please proceed | feel free | be my guest
    you may | good, next | ok, next one | yes, moving on | you took the words out of my mouth
    that's the ticket""",
    for_model=False,
)
def confirm(turn: Turn) -> None:
    answers.confirm(turn)


@tool(
    """no | n | nope | nah | no thanks | no way | negative | not that | not that one | not this one
    not quite | 👎 | ❌ | not really | not now | not yet | not at all | wrong | that's wrong | that's not it
    that's not right | incorrect | that's not what I meant | that isn't what I want | wrong step | wrong one
    that's the wrong step | not correct | cancel | cancel that | cancel it | abort | stop | skip | skip it
    skip that one | pass | reject | reject it | decline | never mind | forget it | forget that
    forget about it | leave it | leave it out | leave that | drop it | ignore that | don't | don't add it
    don't add that step | don't do that | don't save | don't save it yet | do not write the file
    don't run it | don't bother | I don't want that | I don't think so | I'd rather not | better not | no need
    dismiss | I changed my mind | I've changed my mind | on second thought, no | actually no | hold on
    hold off | wait | wait, no | maybe later | later | no, leave it | no, don't | no, cancel
    no, that's wrong | nope, not that one | no good | cancel the save | stop, don't save | that won't do
    that doesn't look right | absolutely not | definitely not | let's not | I disagree | disregard that
    we don't need that | leave the file alone | keep things as they are | scrap that | scrap it | bin it
    ditch it | drop that | no, drop that | no, scrap that | no, skip it | no, remove that | no, discard it
    no, never mind | no, forget that | nah, leave it | reject that step | discard that suggestion
    throw that one away | not what I asked for | not what I wanted | not what I had in mind | not the one
    not the right step | not like that | not today | not for now | not this time | not just yet
    that's not the one | that is off | that's way off | you got it wrong | you misunderstood
    that makes no sense | that doesn't fit | that doesn't match | it's wrong | this is wrong | bad match
    bad guess | false | nay | never | no no | oh no | nope nope | hell no | no, sorry | sorry, no
    sorry, that's not it | afraid not | I'm afraid not | I think not | I don't like it | I don't need that
    I didn't ask for that | I'll pass | I refuse | I decline | deny | denied | rejected | refuse it
    thumbs down | 👎 no | withdraw that | call it off | back out | abort the save | cancel saving | no saving
    don't keep it | do not save | do not add it | don't use that | don't touch the file | don't write it
    I don't want to save | I'm not ready to save | no, don't save it | no, I'm not done yet
    let me think about it | hang on | actually, don't | actually, cancel | actually, skip that
    on second thoughts, leave it | ignore it | ignore what I said | forget I asked | leave it unsaved | nvm
    please don't | no, keep it unsaved | nein | non""",
    for_model=False,
)
def decline(turn: Turn) -> None:
    answers.decline(turn)


@tool()
def ask_again(turn: Turn) -> None:
    turn.say("I am not sure that this was a yes. Please say yes or no.")


@tool(
    """none of these | none of those | none of them | none | neither | neither of those | none of the above
    none of these fit | none of them is right | nothing here matches | nothing fits | not any of these
    something else | these are all wrong | none of the options match | it's not in the list
    I don't see it there | all wrong | none of the suggestions work | no match
    the step I need is not among them | not one of those""",
    for_model=False,
)
def none_of_these(turn: Turn) -> None:
    if isinstance(turn.pending, Card):
        answers.none_of_these(turn)
    else:
        answers.decline(turn)


@tool(
    """2 | #2 | number 2 | option 2 | choice 2 | alternative 2 | the second | the second one | the last one
    second | the second option | the second suggestion | pick 2 | pick the second one | choose option 2
    take number 2 | use the second | use alternative 2 | go with the second one | I'll take the second
    I meant the second one | select 2 | I want number 2 | no, the second one | the other one | the alternative
    I prefer the last option | the second one is right | the second looks better | it's the second one
    give me option 2 | the top one | open the second one | open number 2""",
    applies=_names_an_offer,
    claims=_is_a_listed_number,
    for_model=False,
)
def pick(turn: Turn, message: str) -> None:
    """The step on show is number 1. Naming a complete step confirms it."""
    if calls := _listed(turn):
        [place, *_] = references.places(message, len(calls)) or [-1]
        if not 0 <= place < len(calls):
            raise UserError("There is no such choice.", f"Pick a number from 1 to {len(calls)}.")
        use(turn, calls[place])
        return
    line = answers.line_at(turn, 0)
    [place, *_] = references.places(message, len(line.offers)) or [1]
    if place or not line.offer:
        answers.confirm_alternative(turn, place - bool(line.offer))
    else:
        answers.confirm(turn)


@tool(
    """keep my words | keep my wording | use my wording | add it anyway | keep it as I wrote it
    add it as typed | use my own words | add it as it is written | keep mine | add my sentence anyway
    leave it for a developer | take it as I said it | add it even though it doesn't exist
    use exactly what I typed | keep my version""",
    for_model=False,
)
def keep_wording(turn: Turn) -> None:
    answers.keep_wording(turn)
