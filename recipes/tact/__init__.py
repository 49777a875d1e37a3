"""The messages that tact learns from and is judged on. `recipes.ranker.train` trains it."""
