"""Five faults that the example's suite misses, chosen before any proposal on the example was looked at.

A proposal leads to a fault when, after its Givens and Whens, an implemented Then step can tell the sound game
from the faulty one. It catches the fault outright when its suggested outcome, unedited, does.
"""

# What is wrong: the file, its sound code, and the faulty code.
FAULTS = {
    "rain tyres slide in the wet like slicks": ("track.py", '"rain": 0.7}', '"rain": 0.35}'),
    "selling an upgrade refunds its full price": ("garage.py", "-price // 2", "-price"),
    "the engine starts on an empty tank": (
        "car.py",
        "self.fuel > 0 and not self.wrecked",
        "not self.wrecked",
    ),
    "damage costs no power": ("car.py", " * (1 - self.damage / 2)", ""),
    "second place pays no prize": ("race.py", "(1000, 500, 250)", "(1000, 0, 250)"),
}
