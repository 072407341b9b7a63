from behave import given, register_type, then, when
from parse_type import TypeBuilder

KMH = 1 / 3.6  # in m/s

register_type(
    Surface=TypeBuilder.make_choice(["dry", "wet", "icy"]),
    Tyres=TypeBuilder.make_choice(["slick", "road", "rain"]),
)


@given("a standard car")
def standard_car(context):
    """110 kW, 1200 kg, road tyres and a full 50 litre tank, standing with its engine running."""


@given(
    "the car has an engine power of {power:d} kW, a mass of {mass:d} kg and a drag coefficient of {drag:g}"
)
def set_specification(context, power, mass, drag):
    """Sets the three figures that decide acceleration and top speed."""
    context.car.power, context.car.mass, context.car.drag = power * 1000, mass, drag


@given("the car is travelling at {speed:d} km/h")
def set_speed(context, speed):
    context.car.speed = speed * KMH


@given("the car is fitted with {tyres:Tyres} tyres")
def fit_tyres(context, tyres):
    context.car.fit_tyres(tyres)


@given("the tyres are {wear:d} percent worn")
def wear_tyres(context, wear):
    """Bald tyres have half the grip of new ones."""
    context.car.tyre_wear = wear / 100


@given("the handbrake is on")
def handbrake_on(context):
    context.car.handbrake = True


@given("the speed limiter is set to {limit:d} km/h")
def set_limiter(context, limit):
    context.car.speed_limit = limit * KMH


@given("the car carries {count:d} nitro bottles")
def load_nitro(context, count):
    context.car.nitro_bottles = count


@given("the track is {surface:Surface}")
def set_surface(context, surface):
    """The weather decides how much grip each kind of tyre has."""
    context.car.track.surface = surface


@given("the road climbs at {gradient:g} percent")
def set_slope(context, gradient):
    context.car.track.slope = gradient / 100


@given("there is a headwind of {speed:d} km/h")
def set_headwind(context, speed):
    context.car.track.headwind = speed * KMH


@when("the driver accelerates for {seconds:g} seconds")
def accelerate(context, seconds):
    """Full throttle."""
    context.car.drive(seconds, throttle=1)


@when("the driver holds {throttle:d} percent throttle for {seconds:g} seconds")
def part_throttle(context, throttle, seconds):
    context.car.drive(seconds, throttle=throttle / 100)


@when("the driver accelerates to {speed:d} km/h")
def accelerate_to(context, speed):
    context.car.accelerate_to(speed * KMH)


@when("the driver brakes for {seconds:g} seconds")
def brake(context, seconds):
    context.car.drive(seconds, brake=1)


@when("the driver brakes to a stop")
def stop(context):
    """An emergency stop. The braking distance is measured."""
    context.car.stop()


@when("the car coasts for {seconds:g} seconds")
def coast(context, seconds):
    """Neither throttle nor brake."""
    context.car.drive(seconds)


@when("the driver releases the handbrake")
def release_handbrake(context):
    context.car.handbrake = False


@when("the driver fires the nitro")
def fire_nitro(context):
    """Half as much power again, for five seconds."""
    context.car.fire_nitro()


@when("the car hits the barrier")
def crash(context):
    context.car.crash()


@then("the speed is above {speed:d} km/h")
def speed_above(context, speed):
    assert context.car.speed > speed * KMH, f"The speed is {context.car.speed / KMH:.0f} km/h"


@then("the speed is below {speed:d} km/h")
def speed_below(context, speed):
    assert context.car.speed < speed * KMH, f"The speed is {context.car.speed / KMH:.0f} km/h"


@then("the speed is between {low:d} and {high:d} km/h")
def speed_between(context, low, high):
    assert low <= context.car.speed / KMH <= high, f"The speed is {context.car.speed / KMH:.0f} km/h"


@then("the car is standing still")
def standing_still(context):
    assert context.car.speed == 0, f"The speed is {context.car.speed / KMH:.0f} km/h"


@then("less than {seconds:g} seconds have passed")
def time_below(context, seconds):
    assert context.car.clock < seconds, f"{context.car.clock:.1f} seconds have passed"


@then("the car has covered at least {distance:d} metres")
def distance_covered(context, distance):
    assert context.car.distance >= distance, f"The car has covered {context.car.distance:.0f} metres"


@then("the braking distance is less than {distance:d} metres")
def braking_below(context, distance):
    assert context.car.braking_distance < distance, f"It took {context.car.braking_distance:.0f} metres"


@then("the braking distance is more than {distance:d} metres")
def braking_above(context, distance):
    assert context.car.braking_distance > distance, f"It took {context.car.braking_distance:.0f} metres"


@then("the car is wrecked")
def wrecked(context):
    assert context.car.wrecked, f"The damage is only {context.car.damage:.0%}"


@then("the car is not wrecked")
def not_wrecked(context):
    assert not context.car.wrecked, "The car is wrecked"
