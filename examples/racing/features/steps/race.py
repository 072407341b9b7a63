from behave import given, then, when


@given("a race of {laps:d} laps on a {length:g} km circuit")
def set_up_race(context, laps, length):
    context.race.laps = laps
    context.car.track.length = length * 1000


@given("these rivals are on the grid")
def add_rivals(context):
    """Each rival keeps to one lap time, in seconds."""
    for row in context.table:
        context.race.rivals[row["driver"]] = float(row["lap time"])


@given('the rival "{driver}" laps in {seconds:g} seconds')
def add_rival(context, driver, seconds):
    context.race.rivals[driver] = seconds


@when("the player drives {count:d} laps")
def drive_laps(context, count):
    context.race.drive_laps(count)


@when("the player drives to the finish")
def drive_to_finish(context):
    context.race.drive_laps(context.race.laps)


@when("the player makes a pit stop")
def pit_stop(context):
    """A full tank and new tyres, for 25 seconds."""
    context.race.pit_stop()


@when("the player gets a penalty of {seconds:d} seconds")
def penalty(context, seconds):
    context.race.lost_time += seconds


@then("the lap counter shows {count:d}")
def laps_done(context, count):
    assert len(context.race.lap_times) == count, f"It shows {len(context.race.lap_times)}"


@then("the best lap is under {seconds:g} seconds")
def best_lap(context, seconds):
    assert context.race.lap_times, "No lap was completed"
    assert min(context.race.lap_times) < seconds, f"It took {min(context.race.lap_times):.1f} seconds"


@then("the player is in position {position:d}")
def check_position(context, position):
    assert context.race.position == position, f"The player is in position {context.race.position}"


@then('"{driver}" wins the race')
def winner(context, driver):
    assert context.race.finished or context.race.retired, "The race is still on"
    assert context.race.standings[0] == driver, f"{context.race.standings[0]} wins"


@then("the player has retired from the race")
def retired(context):
    assert context.race.retired, "The player is still in the race"


@then("the prize is {credits:d} credits")
def prize(context, credits):
    assert context.race.prize == credits, f"The prize is {context.race.prize} credits"


@then("the results board reads")
def results_board(context):
    """One line for each driver, such as "1. Player"."""
    board = "\n".join(f"{place}. {name}" for place, name in enumerate(context.race.standings, 1))
    assert board == context.text, f"The board reads:\n{board}"
