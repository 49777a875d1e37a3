"""Whether to speak at all, and the words that are never repeated."""
