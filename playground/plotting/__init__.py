"""Pictures that unrelated algorithms share. Plug-ins may use the names below."""

from playground.plotting.curves import curve, prediction, residuals
from playground.plotting.labels import shortened
from playground.plotting.progress import progress_chart, run_so_far
from playground.plotting.shapes import circle, ellipse, line_across, rectangles, segments
from playground.plotting.surfaces import few_rows, floor_of, level_plane, mesh_over, raised

__all__ = [
    "circle", "curve", "ellipse", "few_rows", "floor_of", "level_plane", "line_across", "mesh_over", "prediction",
    "progress_chart", "raised", "rectangles", "residuals", "run_so_far", "segments", "shortened",
]  # fmt: skip
