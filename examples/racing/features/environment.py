import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from racing.car import Car
from racing.garage import Garage
from racing.race import Race


def before_scenario(context, scenario):
    context.car = Car()
    context.race = Race(context.car)
    context.garage = Garage(context.car)
