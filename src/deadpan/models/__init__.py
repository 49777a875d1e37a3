"""Model folders: their format, how they run, and the bundled ones."""
