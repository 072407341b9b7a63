from dataclasses import dataclass

GRIP = {
    "dry": {"slick": 1.1, "road": 0.9, "rain": 0.8},
    "wet": {"slick": 0.35, "road": 0.55, "rain": 0.7},
    "icy": {"slick": 0.05, "road": 0.12, "rain": 0.15},
}


@dataclass
class Track:
    length: float = 3000  # m
    surface: str = "dry"
    slope: float = 0  # rise over run
    headwind: float = 0  # m/s

    def grip(self, tyres: str) -> float:
        return GRIP[self.surface][tyres]
