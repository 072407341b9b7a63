from behave import given, register_type, then, when
from parse_type import TypeBuilder

register_type(OnOff=TypeBuilder.make_choice(["on", "off"]))


@given("the tank holds {litres:g} litres of fuel")
def set_fuel(context, litres):
    context.car.fuel = litres


@given("the tank is empty")
def empty_tank(context):
    context.car.fuel = 0
    context.car.engine_on = False


@when("the driver starts the engine")
def start_engine(context):
    context.car.start_engine()


@when("the driver switches the engine off")
def stop_engine(context):
    context.car.engine_on = False


@when("the car is driven flat out for {distance:g} km")
def drive_distance(context, distance):
    context.car.drive_on(distance * 1000)


@when("the crew adds {litres:g} litres of fuel")
def refuel(context, litres):
    """What does not fit in the tank is left in the can."""
    context.car.refuel(litres)


@then("{litres:g} litres of fuel are left")
def fuel_left(context, litres):
    """To the nearest half litre."""
    assert abs(context.car.fuel - litres) <= 0.25, f"{context.car.fuel:.1f} litres are left"


@then("the car has used less than {litres:g} litres of fuel")
def fuel_used(context, litres):
    assert context.car.fuel_used < litres, f"It has used {context.car.fuel_used:.1f} litres"


@then("the low fuel light is {state:OnOff}")
def fuel_light(context, state):
    """It comes on below five litres."""
    assert context.car.low_on_fuel == (state == "on"), f"{context.car.fuel:.1f} litres are left"


@then("the engine is running")
def engine_running(context):
    assert context.car.engine_on, "The engine is off"


@then("the engine is not running")
def engine_not_running(context):
    assert not context.car.engine_on, "The engine is running"
