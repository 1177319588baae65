import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.core import STANDARDISE
from playground.engine import point_edits
from playground.engine.run import MAX_STEPS
from playground.engine.scene import Pane, Scene
from playground.files.scenes import to_json
from playground.interaction import history
from playground.interaction.history import History

EDITS = [
    lambda data, rng: data.added(rng.normal(size=(2, 2)), 0),
    lambda data, rng: point_edits.removed(data, [0]),
    lambda data, rng: point_edits.moved(data, [1], rng.normal(size=(1, 2))),
    lambda data, rng: point_edits.reordered(data, [2], 0),
    lambda data, rng: point_edits.relabelled(data, [3], -1),
    point_edits.jittered,
    point_edits.flipped,
    STANDARDISE.edit,
]


def scene_of(data):
    return Scene(data, (Pane("knn"),))


@given(st.lists(st.sampled_from(EDITS), max_size=10))
def test_undo_restores_each_scene_as_it_was_written_down_and_redo_returns(chosen):
    past, rng = (
        History(scene_of(playground.dataset("moons", size=30)), lambda scene: [scene.data]),
        np.random.default_rng(0),
    )
    texts = [to_json(past.now)]
    for edit in chosen:
        past.push(scene_of(edit(past.now.data, rng)))
        texts.append(to_json(past.now))
    for text in reversed(texts):
        assert to_json(past.now) == text
        past.undo()
    assert not past.can_undo
    for _ in texts:
        past.redo()
    assert to_json(past.now) == texts[-1]


def undos(size, edits_made):
    past = History(scene_of(playground.dataset("moons", size=size)), lambda scene: [scene.data])
    for place in range(edits_made):
        past.push(scene_of(point_edits.moved(past.now.data, [0], [[place, 0]])))
    count = 0
    while past.can_undo:
        past.undo()
        count += 1
    return count


def test_the_history_is_bounded_in_entries_and_in_points():
    assert undos(5, 300) == history.MAX_ENTRIES - 1
    assert undos(100_000, 20) == history.MAX_POINTS_KEPT // 100_000 - 1


def test_a_long_fit_is_thinned_and_keeps_its_true_iterations():
    run = playground.fit("linear", playground.dataset("line"), solver="batch", learning_rate=1e-5, iterations=5000)
    iterations = [step.iteration for step in run.steps]
    assert len(iterations) <= MAX_STEPS and iterations == sorted(iterations)
    assert iterations[:3] == [0, 1, 2] and iterations[-1] == 5000
