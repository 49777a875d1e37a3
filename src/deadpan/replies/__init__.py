"""Sarcastic replies: negation, patterns, ranking, explanation and tact."""
