"""From a scored table to an answer: a review, the true rate, themes and the report."""
