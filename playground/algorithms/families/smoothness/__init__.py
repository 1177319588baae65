"""What the smoothers share to choose their smoothness from the points."""

FEWEST = 4
"""Fewer distinct x than this cannot tell a curve from its noise."""
DOUBT = 1.0
"""A search takes a curve that is e times as flexible only if it gains this much in log likelihood."""
