"""The papers' tables and figures, and the systems they compare with."""
