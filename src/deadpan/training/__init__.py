"""Fitting networks and turning them into model folders. Needs the `train` extra."""
