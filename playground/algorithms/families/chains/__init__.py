"""What Markov chains share, whether their states are seen or hidden."""
