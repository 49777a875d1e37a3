"""What follows from an everyday event: the model under detection and replies."""
