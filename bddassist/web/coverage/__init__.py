"""The parts of the Coverage page."""

from pathlib import Path

STYLE = Path(__file__).with_name("style.css")
