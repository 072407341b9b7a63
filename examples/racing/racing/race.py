from dataclasses import dataclass, field

from racing.car import Car

PIT_STOP_SECONDS = 25
PRIZES = (1000, 500, 250)


@dataclass
class Race:
    """The player against rivals, each of whom keeps to one lap time."""

    car: Car
    laps: int = 3
    rivals: dict[str, float] = field(default_factory=dict)
    lap_times: list[float] = field(default_factory=list)
    lost_time: float = 0
    retired: bool = False

    @property
    def finished(self) -> bool:
        return len(self.lap_times) == self.laps

    @property
    def time(self) -> float:
        return sum(self.lap_times) + self.lost_time

    @property
    def standings(self) -> list[str]:
        times = {name: lap * len(self.lap_times) for name, lap in self.rivals.items()}
        times["Player"] = float("inf") if self.retired else self.time
        return sorted(times, key=times.__getitem__)

    @property
    def position(self) -> int:
        return self.standings.index("Player") + 1

    @property
    def prize(self) -> int:
        return PRIZES[self.position - 1] if self.finished and self.position <= len(PRIZES) else 0

    def drive_laps(self, count: int) -> None:
        for _ in range(count):
            if self.finished or self.retired:
                return
            start, clock = self.car.distance, self.car.clock
            self.car.drive_on(self.car.track.length)
            self.retired = self.car.distance - start < self.car.track.length
            if not self.retired:
                self.lap_times.append(self.car.clock - clock)

    def pit_stop(self) -> None:
        self.car.speed = 0
        self.car.refuel(self.car.tank)
        self.car.fit_tyres(self.car.tyres)
        self.lost_time += PIT_STOP_SECONDS
