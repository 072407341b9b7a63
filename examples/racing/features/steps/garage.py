from behave import given, register_type, then, when
from parse_type import TypeBuilder

register_type(Upgrade=TypeBuilder.make_choice(["turbo", "spoiler", "carbon body"]))


@given("the player has {credits:d} credits")
def set_credits(context, credits):
    context.garage.credits = credits


@given("the garage is closed")
def close_garage(context):
    context.garage.is_open = False


@given("the car is {damage:d} percent damaged")
def set_damage(context, damage):
    """Damage costs engine power. At 100 percent the car is wrecked."""
    context.car.damage = damage / 100


@when("the player buys the {upgrade:Upgrade} upgrade")
def buy(context, upgrade):
    context.garage.buy(upgrade)


@when("the player sells the {upgrade:Upgrade} upgrade")
def sell(context, upgrade):
    """For half its price."""
    context.garage.sell(upgrade)


@when("the player has the car repaired")
def repair(context):
    """Ten credits for each percent of damage."""
    context.garage.repair()


@when('the player has the car painted "{colour}"')
def paint(context, colour):
    context.garage.paint(colour)


@then("the player is left with {credits:d} credits")
def credits_left(context, credits):
    assert context.garage.credits == credits, f"The player has {context.garage.credits} credits"


@then('the garage refuses with "{message}"')
def refused(context, message):
    assert context.garage.refusal == message, f"The garage says: {context.garage.refusal or 'Done'}"


@then("the engine delivers {power:d} kW")
def check_power(context, power):
    assert round(context.car.power / 1000) == power, f"It delivers {context.car.power / 1000:.0f} kW"


@then("the car is undamaged")
def undamaged(context):
    assert context.car.damage == 0, f"The damage is {context.car.damage:.0%}"


@then('the colour of the car is "{colour}"')
def check_colour(context, colour):
    assert context.garage.colour == colour, f"The car is {context.garage.colour}"
