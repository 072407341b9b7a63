"""A car on a straight line. Units are SI, but for fuel, which is in litres."""

import math
from dataclasses import dataclass, field

from racing.track import Track

TICK = 0.05  # s
GRAVITY = 9.81
AIR_DENSITY = 1.2
FRONTAL_AREA = 2.0
ROLLING_RESISTANCE = 0.015
JOULES_PER_LITRE = 9e6  # as they reach the wheels
RESERVE = 5
TYRE_LIFE = 60_000  # m
NITRO_SECONDS = 5


@dataclass
class Car:
    track: Track = field(default_factory=Track)
    power: float = 110_000
    mass: float = 1200
    drag: float = 0.32
    tank: float = 50
    fuel: float = 50
    tyres: str = "road"
    tyre_wear: float = 0  # 0 to 1
    damage: float = 0  # 0 to 1
    engine_on: bool = True
    handbrake: bool = False
    speed_limit: float = math.inf
    nitro_bottles: int = 0
    nitro_left: float = 0
    speed: float = 0
    distance: float = 0
    clock: float = 0
    fuel_used: float = 0
    braking_distance: float = 0

    @property
    def wrecked(self) -> bool:
        return self.damage >= 1

    @property
    def low_on_fuel(self) -> bool:
        return self.fuel < RESERVE

    def start_engine(self) -> None:
        self.engine_on = self.fuel > 0 and not self.wrecked

    def refuel(self, litres: float) -> None:
        self.fuel = min(self.tank, self.fuel + litres)

    def fit_tyres(self, tyres: str) -> None:
        self.tyres, self.tyre_wear = tyres, 0

    def fire_nitro(self) -> None:
        if self.nitro_bottles:
            self.nitro_bottles -= 1
            self.nitro_left = NITRO_SECONDS

    def crash(self) -> None:
        """Damage grows with the energy of the impact: 144 km/h wrecks a sound car."""
        self.damage = min(1, self.damage + (self.speed / 40) ** 2)
        self.speed = 0
        self.engine_on = self.engine_on and not self.wrecked

    def drive(self, seconds: float, throttle: float = 0, brake: float = 0) -> None:
        for _ in range(round(seconds / TICK)):
            self._tick(throttle, brake)

    def drive_on(self, metres: float) -> None:
        """Flat out for that distance, or until the car can go no further."""
        goal = self.distance + metres
        while self.distance < goal:
            self._tick(throttle=1, brake=0)
            if not self.speed:
                return

    def accelerate_to(self, speed: float, patience: float = 300) -> None:
        end = self.clock + patience
        while self.speed < speed and self.clock < end:
            self._tick(throttle=1, brake=0)

    def stop(self, patience: float = 300) -> None:
        start, end = self.distance, self.clock + patience
        while self.speed and self.clock < end:
            self._tick(throttle=0, brake=1)
        self.braking_distance = self.distance - start

    def _tick(self, throttle: float, brake: float) -> None:
        weight = self.mass * GRAVITY
        traction = weight * self.track.grip(self.tyres) * (1 - self.tyre_wear / 2)
        push = min(self._engine_power(throttle) / max(self.speed, 1), traction * 0.6)
        air = AIR_DENSITY * self.drag * FRONTAL_AREA * (self.speed + self.track.headwind) ** 2 / 2
        brakes = traction * max(brake, 0.7 * self.handbrake)
        force = push - air - brakes - weight * (ROLLING_RESISTANCE + self.track.slope)
        self.speed = max(0, self.speed + force / self.mass * TICK)
        self.distance += self.speed * TICK
        self.clock += TICK
        self.tyre_wear = min(1, self.tyre_wear + self.speed * TICK / TYRE_LIFE)
        self.nitro_left = max(0, self.nitro_left - TICK)
        self._burn(push * self.speed * TICK / JOULES_PER_LITRE)

    def _engine_power(self, throttle: float) -> float:
        if not self.engine_on or self.speed >= self.speed_limit:
            return 0
        return self.power * throttle * (1 - self.damage / 2) * (1.5 if self.nitro_left else 1)

    def _burn(self, litres: float) -> None:
        litres = min(litres, self.fuel)
        self.fuel -= litres
        self.fuel_used += litres
        self.engine_on = self.engine_on and self.fuel > 0
