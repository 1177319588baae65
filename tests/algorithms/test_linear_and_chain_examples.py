"""The examples of the linear classifiers, the network and the chains show what each is for."""

import numpy as np
import pytest

from playground import fit
from playground.algorithms.sequence.hmm.example import LEVELS, STATES
from playground.conformance.soundness import frame_of
from playground.core.registry import find
from playground.library.sources import of_example


def example(name):
    scene = of_example(find(name)).scene
    return fit(name, scene.data, **scene.panes[0].params)


def accuracy(run):
    return (run.predict(run.data.points) == run.data.labels).mean()


@pytest.mark.parametrize("name", ["logistic", "softmax", "perceptron", "mlp", "markov"])
def test_it_converges_and_has_its_main_facts(name):
    run = example(name)
    assert run.steps[-1].converged
    assert tuple(fact.id for fact in frame_of(run).main_facts) == find(name).main_facts


def test_logistic_regression_is_unsure_where_the_classes_overlap():
    run = example("logistic")
    assert accuracy(run) > 0.85 and (run.scores(run.data.points).max(axis=1) < 0.75).sum() >= 10


def test_softmax_gives_three_classes_a_region_each():
    run = example("softmax")
    assert set(run.predict(run.data.points)) == {0, 1, 2} and accuracy(run) > 0.9


def test_the_perceptron_makes_enough_mistakes_to_watch():
    run = example("perceptron")
    assert 8 <= run.summary["mistakes"] <= 20 and accuracy(run) == 1


def test_the_network_parts_what_a_line_cannot():
    run = example("mlp")
    assert accuracy(run) == 1 and accuracy(fit("logistic", run.data)) < 0.7


def test_the_chain_forgets_its_start():
    run = example("markov")
    assert run.summary["irreducible"] and run.summary["stationary"].max() < 0.5
    assert frame_of(run, 0).main_facts[0].number > 0.5
    name, share = frame_of(run).probe_answer.removeprefix("Now P(").split(") = ")
    assert float(share) == round(run.summary["distribution"][run.summary["states"].index(name)], 2)


def test_the_filter_is_in_doubt_at_times_yet_beats_the_readings_alone():
    run = example("hmm")
    data, filtered = run.data, run.summary["filtered"]
    assert not data.classes and data.axes[0] == "time" and (np.diff(data.x) > 0).all()
    assert (filtered.max(axis=1) < 0.75).sum() >= 10
    guesses = (data.y > np.mean(LEVELS), filtered.argmax(axis=1), run.summary["smoothed"].argmax(axis=1))
    alone, by_filter, with_hindsight = ((guess == STATES).mean() for guess in guesses)
    assert alone < by_filter < with_hindsight
    assert of_example(find("hmm")).scene.panes[0].layers == {"state-graph": True}
