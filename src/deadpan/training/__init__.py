"""Fitting networks and turning them into model folders. All but `refit` needs the `train` extra."""
