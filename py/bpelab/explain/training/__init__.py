"""How a training run stood at any step."""
