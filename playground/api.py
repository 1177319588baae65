"""The functions that a script calls. Qt is loaded only by those that draw."""

from typing import Any

from playground.core import Dataset, PlaygroundError, registry
from playground.core.settings import implied, require_shapes
from playground.engine.run import Run
from playground.engine.training import require_fittable


def fit(algorithm: str, data: Dataset, /, *, seed: int = 0, test_share: float = 0.0, **params: Any) -> Run:
    """Fit an algorithm, named by its id, and return the finished run."""
    if not isinstance(data, Dataset):
        raise PlaygroundError("The data must be a Dataset: use playground.Dataset(points, labels) or playground.load.")
    chosen = registry.find(algorithm)
    run = Run(chosen, data, implied(chosen, params), seed, test_share)
    require_fittable(chosen, data, run.split)
    require_shapes(chosen, run.values, run.split.train)
    if problem := run.finish().problem:
        raise problem
    return run


def render(run: Run, path: Any, *, step: Any = None, probe: Any = None, layers: Any = None, **options: Any) -> None:
    from dataclasses import replace

    from playground.draw.application import application

    application(window=False)
    from playground.draw.camera import Camera
    from playground.draw.options import ExportOptions

    scene = replace(run.scene.with_pane(0, layers=layers or {}), step=step, probe=probe)
    Camera(ExportOptions(**options)).picture(scene).save(str(path))
