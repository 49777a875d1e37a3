"""Sarcastic replies: negation, patterns, ranking and explanation."""
