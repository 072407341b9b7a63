from dataclasses import dataclass, field

from racing.car import Car

# The price of each upgrade, and the factor by which it changes one property of the car.
UPGRADES = {
    "turbo": (800, "power", 1.2),
    "spoiler": (300, "drag", 0.9),
    "carbon body": (1500, "mass", 0.85),
}
FULL_REPAIR = 1000


@dataclass
class Garage:
    car: Car
    credits: int = 0
    is_open: bool = True
    colour: str = "white"
    installed: set[str] = field(default_factory=set)
    refusal: str | None = None

    def buy(self, upgrade: str) -> None:
        price, quality, factor = UPGRADES[upgrade]
        if upgrade in self.installed:
            self.refusal = "Already installed"
        elif self._charge(price):
            self.installed.add(upgrade)
            setattr(self.car, quality, getattr(self.car, quality) * factor)

    def sell(self, upgrade: str) -> None:
        """The garage pays half the price."""
        price, quality, factor = UPGRADES[upgrade]
        if upgrade not in self.installed:
            self.refusal = "Not installed"
        elif self._charge(-price // 2):
            self.installed.remove(upgrade)
            setattr(self.car, quality, getattr(self.car, quality) / factor)

    def repair(self) -> None:
        if self._charge(round(self.car.damage * FULL_REPAIR)):
            self.car.damage = 0

    def paint(self, colour: str) -> None:
        if self._charge(100):
            self.colour = colour

    def _charge(self, price: int) -> bool:
        if not self.is_open:
            self.refusal = "The garage is closed"
        elif price > self.credits:
            self.refusal = "Not enough credits"
        else:
            self.refusal = None
            self.credits -= price
        return self.refusal is None
