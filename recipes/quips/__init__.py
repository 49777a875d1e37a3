"""The bank of quips and its matcher."""
