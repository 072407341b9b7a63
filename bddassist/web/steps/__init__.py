"""The parts of the Steps page."""
