"""Asking for steps. The phrasings without "…" are steps themselves, many chosen to look like commands."""

import re

from bddassist.agent import references
from bddassist.agent.operations import steps
from bddassist.agent.routing.readings import Reading
from bddassist.agent.toolbox import tool
from bddassist.agent.turn import Turn
from step_index.model import StepType


@tool(
    """add a step: … | add the step … | add a step where … | add a step that says … | add a step saying …
    next step: … | next, … | after that, … | afterwards … | another step: … | one more step: …
    the next step is … | step: … | I need a step for … | I forgot: … | I forgot to say that …
    add a check that … | add a precondition: … | append … | the user saves the file | I save the file
    the file is saved | save the document as a PDF | the report was saved | save the customer record
    the editor saves a draft of the post | settings are stored on disk | write hello to the log
    the run fails | the test run passes | the job runs for 2 minutes | run the backup job
    I run the installer | it fails | run the command ls | the command fails with exit code 2
    execute the query | the build should pass | it succeeds | the user deletes the last row
    the last row is deleted | delete the account | remove the lamp from the basket
    the admin removes the second item | drop the database table | clear the search field | the list is emptied
    it is empty | the user presses undo | the last edit is undone | the payment is reverted
    the customer cancels the order | cancel the subscription | the manager confirms the booking
    confirm the email address | she accepts the terms | the request is rejected | the answer is no
    he clicks yes | click OK | press the cancel button | approve the invoice | open the settings page
    the door is open | open a new account | the shop opens at 2 | I open the menu | close the tab
    load the home page | a new user signs up | create a new project | start the engine | a new game begins
    start the timer | the page title is Welcome | the name is Alice | a file named notes.txt
    rename the folder to Archive | a user called Bob | the post is tagged news | the label reads Total
    mark the task as done | the description is blank | set the speed to 2 | change the password
    the price changes to 2 | update the quantity to 2 | edit the profile | replace the battery
    move the cursor up | the player moves 2 squares | move the card to the top of the pile
    swap the two players | add 2 apples to the cart | add a row to the sheet | a table with 2 rows
    insert a paragraph | a table of 2 columns | copy the text to the clipboard | duplicate the slide
    search for red shoes | find the nearest station | list all users | show the error message
    the list shows 2 results | the help page is displayed | the background is blue | go back a page
    there are 2 items in stock | we have 2 tickets left | 2 seats remain | nothing is left
    no results are shown | no error appears | there is no message | not logged in | the order is not accepted
    the light isn't on | it should be off | the total should be 2 | check that the balance is 2
    make sure the alarm rings | verify the status is active | expect a warning
    I should see a welcome message | I am logged in as admin | I have 2 coins | we wait 2 seconds
    Maria buys 2 coffees | Tom tries to withdraw 2 dollars | somebody returns a book | a customer pays by card
    the temperature is 2 degrees | heat the water to 2 degrees | cook it for half an hour | the tank is full
    it is raining | the purchase gets refused | the service is down | assume the cache is cold
    suppose the store is shut | log out | send a GET request to /users | the response code is 2
    type my email in the login box | pick the second colour | select the first option from the dropdown
    choose a plan | the output contains done | a feature file exists | 2 scenarios passed
    the step is skipped | the rule is violated | the story is published | the example page loads
    stop the server | restart the app | reset the counter | skip the intro | continue to checkout
    try to log in again | each ticket costs 2 euros | it costs 2 | it comes out cold | that takes 2 hours
    she is a premium member | he is charged 2 pounds | they get a refund | the car drives 2 laps
    an empty document | a car weighing 2 kg | these products | with the following users | turn the heating off
    upload a photo | the user forgets the password | the file report.txt is attached
    the feature is switched off | the tag is attached to the ticket | the description becomes shorter
    upload a file into the folder | resume the download | resend it | send it off | rate it 2 out of 2
    clear my basket | collapse everything | wipe the cache | blow away the output folder
    all changes are thrown away | rerun the linter | dry run the migration | verify the release
    export the pages to a spreadsheet | load the config file | generate a new report | clone the repo
    a copy of the archive is made | flag the message | add a label to the issue | undo the schema change
    back one picture | no errors | no crash | there was a disk error | the upload failed
    the build didn't fail | don't import the column | deny the request | the discount gets approved
    publish without signing | pending count 2 | only one match | 2 warnings | the level should be 2
    it should land on 2 | wait up to 2 seconds | put a star on the note | use a gift card to pay
    go for a walk | it's blowing hard | it was raining | nothing was written
    set the count to 2 on the server | change the mode to debug | replace the word in the page
    the rule is skipped | signal the background job | the second line holds a number
    check the text of the message"""
)
def add_steps(turn: Turn, text: str) -> None:
    """Add steps that say what is set up, what happens or what to check. Pass the person's own words."""
    steps.request(turn, text)


def _names_a_place(turn: Turn, reading: Reading) -> bool:
    return bool(turn.draft.steps)


@tool(
    """insert … before step 2 | insert … after step 2 | add … before step 2 | add … after step 2
    put … before step 2 | add … after the second step | insert … before the last step | add … at the top
    add … at the beginning | before step 2, add … | after step 2, add … | after step 2: … | before step 2: …
    insert before step 2: … | insert a step after step 2: … | add a step before the second one: …
    between steps 2 and 2 add … | insert as step 2: … | at the start, add … | add … as the second step
    above step 2 put … | below line 2 insert …""",
    applies=_names_a_place,
    for_model=False,
)
def insert_step(turn: Turn, step: str, text: str = "") -> None:
    index = references.one_step(turn, step, turn.draft.steps)
    turn.draft.step(index)
    if text:
        steps.request(
            turn, text, at=index + bool(re.search(r"(?i)\b(?:after|below|under|between|end)\b", step))
        )
    else:
        turn.ask("What should the new step say?", "insert_step", step=step)


@tool()
def offer_step(
    turn: Turn, definition: str, type: StepType | None = None, values: tuple[str | None, ...] = ()
) -> None:
    steps.offer(turn, definition, type, values)
