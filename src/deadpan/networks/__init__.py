"""PyTorch architectures. Needs the `train` extra."""
