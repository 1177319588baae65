"""What the algorithms that learn by gradient descent share. Each has its own loop and its own update."""
