"""The product's PyTorch networks. `paper` holds the published ones. Needs the `train` extra."""
