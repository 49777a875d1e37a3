"""Benchmark data and the figures measured on it."""
