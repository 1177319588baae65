"""Pictures that unrelated algorithms share. Plug-ins may use the names below."""

from playground.plotting.curves import curve, prediction, residuals
from playground.plotting.labels import shortened
from playground.plotting.progress import progress_chart
from playground.plotting.shapes import circle, ellipse, line_across, rectangles, segments

__all__ = [
    "circle", "curve", "ellipse", "line_across", "prediction", "progress_chart", "rectangles", "residuals", "segments",
    "shortened",
]  # fmt: skip
