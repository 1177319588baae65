import pytest

from playground import Dataset
from playground.core import Bounds
from playground.engine.scene import Pane, Scene, Viewport
from playground.library.sources import Opened
from tests.interaction.headless import Headless

SIX = Dataset([[-3, -2], [-2, 1], [-1, -3], [2, 3], [3, 0], [1, 1]], list("AAABBB"))


def scene_of(algorithm="svm", data=SIX, **params):
    return Scene(data, (Pane(algorithm, params),), viewport=Viewport(Bounds(-5, 5, -5, 5)))


@pytest.fixture
def begin(tmp_path):
    return lambda *given, opened=None, **params: Headless(opened or Opened(scene_of(*given, **params)), tmp_path)
