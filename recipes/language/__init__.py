"""The check that a text is in English: its list of common words, and its figures."""
