"""From raw text to words that remember where they came from."""
