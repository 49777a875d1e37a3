"""The figures of docs/review.md and docs/training.md."""
