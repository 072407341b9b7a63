"""The parts of the Missing steps page."""
