"""A scored table summed up in one self-contained page."""
