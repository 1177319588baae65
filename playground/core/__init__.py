"""The dataset, parameters, marks and the algorithm contract: all that an algorithm's file imports."""

from playground.core.algorithm import Algorithm, Drawing, Formula, Layer
from playground.core.arrays import Array
from playground.core.bounds import Bounds
from playground.core.dataset import Dataset
from playground.core.declare import choice, flag, integer, positions, probabilities, real, width
from playground.core.draws import bootstrap_counts, point_normals, point_order, point_uniforms
from playground.core.errors import CannotFit, Offer, PlaygroundError
from playground.core.marks import Areas, Chart, Contours, Handle, Lines, Mark, Points, PointStyle, Regions, Shade, Text
from playground.core.notes import Fact, InUse, Table, Working
from playground.core.step import Step, Steps, worth_showing
from playground.core.view import View, grid_points
from playground.core.wording import count, number, percent, subscript, superscript

__all__ = [
    "Algorithm", "Areas", "Array", "Bounds", "CannotFit", "Chart", "Contours", "Dataset", "Drawing", "Fact", "Formula",
    "Handle", "InUse", "Layer", "Lines", "Mark", "Offer", "PlaygroundError", "PointStyle", "Points", "Regions", "Shade",
    "Step", "Steps", "Table", "Text", "View", "Working", "bootstrap_counts", "choice", "count", "flag", "grid_points",
    "integer", "number", "percent", "point_normals", "point_order", "point_uniforms", "positions", "probabilities",
    "real", "subscript", "superscript", "width", "worth_showing",
]  # fmt: skip
