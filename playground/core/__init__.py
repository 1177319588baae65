"""The dataset, parameters, marks and the algorithm contract: what an algorithm imports."""

from playground.core.algorithm import Algorithm, FastPath, Formula
from playground.core.arrays import Array
from playground.core.bounds import Bounds
from playground.core.dataset import Dataset
from playground.core.declare import choice, flag, integer, names, numbers, positions, probabilities, real, width
from playground.core.draws import bootstrap_counts, point_normals, point_order, point_uniforms
from playground.core.errors import CannotFit, Offer, PlaygroundError
from playground.core.example import Example
from playground.core.exercise import Exercise
from playground.core.layers import REGIONS, SURFACE, Layer
from playground.core.marks import (
    Areas,
    Chart,
    Chart3D,
    Contours,
    Handle,
    Lines,
    Mark,
    Mesh,
    Points,
    PointStyle,
    Regions,
    Shade,
    Text,
)
from playground.core.models import (
    Classifier,
    Clusterer,
    DensityModel,
    Drawing,
    Picture,
    Regressor,
    SequenceModel,
    Transformer,
    Worked,
)
from playground.core.notes import Equation, Fact, InUse, Working
from playground.core.standardise import STANDARDISE, standardising
from playground.core.step import Step, Steps, worth_showing
from playground.core.table import Cell, Table, denoised
from playground.core.tasks import CLASSIFY, CLUSTER, DENSITY, REGRESS, SEQUENCE, TRANSFORM, Task
from playground.core.view import View, grid_points
from playground.core.wording import count, number, percent, signed_sum, subscript, superscript

__all__ = [
    "CLASSIFY", "CLUSTER", "DENSITY", "REGIONS", "REGRESS", "SEQUENCE", "STANDARDISE", "SURFACE", "TRANSFORM",
    "Algorithm", "Areas", "Array", "Bounds", "CannotFit", "Cell", "Chart", "Chart3D", "Classifier", "Clusterer",
    "Contours", "Dataset", "DensityModel", "Drawing", "Equation", "Example", "Exercise", "Fact", "FastPath",
    "Formula", "Handle", "InUse", "Layer", "Lines", "Mark", "Mesh", "Offer", "Picture", "PlaygroundError",
    "PointStyle", "Points", "Regions", "Regressor", "SequenceModel", "Shade", "Step", "Steps", "Table", "Task",
    "Text", "Transformer", "View", "Worked", "Working", "bootstrap_counts", "choice", "count", "denoised", "flag",
    "grid_points", "integer", "names", "number", "numbers", "percent", "point_normals", "point_order",
    "point_uniforms", "positions", "probabilities", "real", "signed_sum", "standardising", "subscript", "superscript",
    "width", "worth_showing",
]  # fmt: skip
