"""One file an algorithm. A module here that defines `ALGORITHM` is found by the registry."""
