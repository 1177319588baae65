"""What a classifier calls its two features. Its y is the label."""

from playground.core import Dataset

SYMBOLS = ("x₁", "x₂")


def feature_names(data: Dataset) -> tuple[str, str]:
    return SYMBOLS if data.axes == ("x", "y") else data.axes
