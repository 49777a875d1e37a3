"""The word data that patterns are filled from."""
