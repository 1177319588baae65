"""Few enough points to count by eye."""

from playground.core import Dataset

A = [(0, 0.6), (0.9, 0), (1.4, 1), (0.6, 2.5), (1.4, 3), (2.6, 0.5), (3.4, 1), (0.7, 0.9)]
B = [(4.7, 2.5), (5.5, 3), (3.3, 4.8), (4.6, 4.6), (5.3, 6), (6, 5)]
MIDDLE_A, MIDDLE_B = [(2.3, 2.3), (2.9, 2.3), (2.3, 3), (3.6, 2.3)], [(3.1, 3.6), (3.6, 3.5)]


def twenty_points() -> Dataset:
    """In 3 × 3 cells, the middle one is mixed and two corners are empty. Each cell has a free corner for its counts."""
    return Dataset([*A, *MIDDLE_A, *B, *MIDDLE_B], "A" * 12 + "B" * 8)
