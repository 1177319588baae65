"""How well a model does, and how well it generalises."""
