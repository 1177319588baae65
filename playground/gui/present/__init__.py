"""Full screen, on one screen or two."""
