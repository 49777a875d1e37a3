"""Finding sarcasm and saying why."""
