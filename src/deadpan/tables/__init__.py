"""Reading and writing tables, and running a model over one without losing work."""
