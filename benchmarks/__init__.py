"""Timings. Run them on an idle machine; see docs/speed.md."""
