"""The dataset, parameters, marks and the algorithm contract: what an algorithm imports."""

from playground.core.algorithm import Algorithm, FastPath, Formula
from playground.core.arrays import Array
from playground.core.bounds import Bounds
from playground.core.dataset import Dataset
from playground.core.declare import choice, flag, integer, positions, probabilities, real, width
from playground.core.draws import bootstrap_counts, point_normals, point_order, point_uniforms
from playground.core.errors import CannotFit, Offer, PlaygroundError
from playground.core.example import Example
from playground.core.exercise import Exercise
from playground.core.layers import REGIONS, Layer
from playground.core.marks import Areas, Chart, Contours, Handle, Lines, Mark, Points, PointStyle, Regions, Shade, Text
from playground.core.models import (
    Classifier,
    Clusterer,
    DensityModel,
    Drawing,
    Picture,
    Regressor,
    SequenceModel,
    Transformer,
)
from playground.core.notes import Fact, InUse, Table, Working
from playground.core.standardise import STANDARDISE, standardising
from playground.core.step import Step, Steps, worth_showing
from playground.core.tasks import CLASSIFY, CLUSTER, DENSITY, REGRESS, SEQUENCE, TRANSFORM, Task
from playground.core.view import View, grid_points
from playground.core.wording import count, number, percent, subscript, superscript

__all__ = [
    "CLASSIFY", "CLUSTER", "DENSITY", "REGIONS", "REGRESS", "SEQUENCE", "STANDARDISE", "TRANSFORM", "Algorithm",
    "Areas", "Array", "Bounds", "CannotFit", "Chart", "Classifier", "Clusterer", "Contours", "Dataset", "DensityModel",
    "Drawing", "Example", "Exercise", "Fact", "FastPath", "Formula",
    "Handle", "InUse", "Layer", "Lines", "Mark", "Offer", "Picture", "PlaygroundError", "PointStyle", "Points",
    "Regions", "Regressor", "SequenceModel", "Shade", "Step", "Steps", "Table", "Task", "Text",
    "Transformer", "View", "Working",
    "bootstrap_counts", "choice", "count", "flag", "grid_points", "integer", "number", "percent", "point_normals",
    "point_order", "point_uniforms", "positions", "probabilities", "real", "standardising", "subscript",
    "superscript", "width", "worth_showing",
]  # fmt: skip
