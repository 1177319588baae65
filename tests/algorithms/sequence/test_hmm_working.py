import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from playground import Dataset, fit
from playground.conformance.soundness import frame_of
from playground.core import Text

SEEN = Dataset([[1, 1], [2, 1], [3, 0]], ["umbrella", "umbrella", "dry"])
GIVEN = {
    "names": "Rain, Sun", "start": [0.5, 0.5], "transitions": [[0.7, 0.3], [0.3, 0.7]],
    "emissions": [[0.1, 0.9], [0.8, 0.2]],
}  # fmt: skip


def table(run, step, id):
    return next(each for each in run.tables(step) if each.id == id)


def columns(run, step, id):
    found = table(run, step, id)
    return dict(zip(found.columns, zip(*found.rows, strict=True), strict=True))


def assert_rows(found, *rows):
    assert list(found.rows) == [pytest.approx(row, abs=1e-12) for row in rows]


def test_the_forward_algorithm_cell_for_cell():
    run = fit("hmm", SEEN, **GIVEN)
    assert_rows(table(run, 1, "forward"), ("Rain", 0.5, 0.9, 0.45), ("Sun", 0.5, 0.2, 0.1))
    assert_rows(table(run, 2, "predict"), ("Rain", 63 / 110, 6 / 110, 69 / 110), ("Sun", 27 / 110, 14 / 110, 41 / 110))
    forward = table(run, 3, "forward")
    assert forward.columns == ["State", "from Rain", "from Sun", "Sum", "b", "α"]
    assert_rows(forward, ("Rain", 0.315, 0.03, 0.345, 0.9, 0.3105), ("Sun", 0.135, 0.07, 0.205, 0.2, 0.041))
    assert forward.total[-1] == pytest.approx(0.3515)
    assert_rows(
        table(run, 3, "update"),
        ("Rain", 69 / 110, 0.9, 621 / 1100, 621 / 703),
        ("Sun", 41 / 110, 0.2, 82 / 1100, 82 / 703),
    )


def test_the_backward_pass_cell_for_cell():
    run = fit("hmm", SEEN, question="smooth", **GIVEN)
    assert_rows(table(run, 1, "backward"), ("Rain", 0.07, 0.24, 0.31), ("Sun", 0.03, 0.56, 0.59))
    assert_rows(table(run, 2, "backward"), ("Rain", 0.1953, 0.0354, 0.2307), ("Sun", 0.0837, 0.0826, 0.1663))
    assert table(run, 2, "smooth").total[3] == pytest.approx(0.45 * 0.2307 + 0.1 * 0.1663)


def test_viterbi_cell_for_cell():
    run = fit("hmm", SEEN, question="viterbi", **GIVEN)
    assert_rows(
        table(run, 1, "viterbi"),
        ("Rain", 0.315, 0.03, 0.315, 0.9, 0.2835, "Rain"),
        ("Sun", 0.135, 0.07, 0.135, 0.2, 0.027, "Rain"),
    )
    assert_rows(
        table(run, -1, "run"),
        (1, "umbrella", 0.45, 0.1, "", "", "Rain"),
        (2, "umbrella", 0.2835, 0.027, "Rain", "Rain", "Rain"),
        (3, "dry", 0.019845, 0.06804, "Rain", "Rain", "Sun"),
    )
    assert columns(run, 3, "run")["Path"] == ("", "", "Sun")


@pytest.mark.parametrize("seed", range(3))
def test_the_tables_are_sums_and_maxima_over_every_path(seed):
    rng = np.random.default_rng(seed)
    start, P, y = rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(3), 3), rng.normal(0, 2, 4)
    P[0] = 0.4, 0.6, 0
    given = {"observe": "y", "start": start, "transitions": P, "means": [[0, -1], [0, 0], [0, 2]], "sigma": 1.5}
    data, b = Dataset(np.c_[np.arange(4), y]), norm([-1, 0, 2], 1.5).pdf(y[:, None])

    def joint(length):
        paths = np.array(list(itertools.product(range(3), repeat=length)))
        return paths, start[paths[:, 0]] * P[paths[:, :-1], paths[:, 1:]].prod(1) * b[range(length), paths].prod(1)

    filtered, smoothed, best = (
        columns(fit("hmm", data, question=question, **given), -1, "run") for question in ("filter", "smooth", "viterbi")
    )
    whole, weights = joint(4)
    for t, k in itertools.product(range(4), range(3)):
        paths, each = joint(t + 1)
        into, name = each[paths[:, -1] == k], f"(S{k + 1})"
        assert_allclose([filtered["α" + name][t], best["δ" + name][t]], [into.sum(), into.max()])
        assert_allclose(into.sum() * smoothed["β" + name][t], weights[whole[:, t] == k].sum())
    counts = np.zeros((3, 3))
    np.add.at(counts, (whole[:, :-1], whole[:, 1:]), weights[:, None] / weights.sum())
    learned = fit("hmm", data, source="refine", **given)
    assert_allclose([row[1:4] for row in table(learned, 1, "expected-moves").rows], counts)
    assert_allclose(np.sum([row[2:] for row in table(learned, 1, "pairs").rows], axis=0), counts.ravel())
    assert_allclose([row[1:4] for row in table(learned, 2, "transitions").rows], counts / counts.sum(1, keepdims=True))


def test_a_long_sequence_turns_to_logarithms_and_says_so():
    data = Dataset(np.c_[np.arange(1500), np.zeros(1500)], np.random.default_rng(0).integers(0, 2, 1500))
    run, best = fit("hmm", data, **GIVEN), fit("hmm", data, question="viterbi", **GIVEN)
    assert "α" in table(run, 101, "forward").columns and "α(Rain)" in table(run, 101, "run").columns
    assert_allclose(np.logaddexp(*columns(run, -1, "forward")["ln α"]), run.summary["log_likelihood"])
    path, (P, b) = best.summary["viterbi"], (np.log(GIVEN[name]) for name in ("transitions", "emissions"))
    joint = np.log(0.5) + P[path[:-1], path[1:]].sum() + b[path, data.labels].sum()
    assert_allclose(columns(best, -1, "path")["ln δ"][-1], joint)


@pytest.mark.parametrize("question", ["filter", "smooth", "viterbi"])
def test_named_states_share_no_colour_or_marker_with_the_symbols(question):
    frame = frame_of(fit("hmm", SEEN, question=question, **GIVEN))
    marks = [*frame.marks, *(mark for chart in frame.charts for mark in chart.marks)]
    groups = {int(group) for mark in marks if mark.group is not None for group in np.ravel(mark.group)}
    assert groups | set(frame.style.groups) == {2, 3}
    assert all(each.groups is None for each in frame.tables)
    (chain,) = (chart for chart in frame.charts if chart.id == "chain")
    assert {"Rain", "Sun", "umbrella", "dry"} <= {mark.text for mark in chain.marks if isinstance(mark, Text)}


def test_states_beyond_the_names_keep_names_of_their_own():
    assert columns(fit("hmm", SEEN, **GIVEN | {"names": "S2"}), 0, "predict")["State"] == ("S2", "S2′")


def test_learning_symbols_by_hand_divides_the_expected_counts():
    run = fit("hmm", SEEN, source="refine", **GIVEN)
    counts = np.array([row[1:] for row in table(run, 1, "expected-emissions").rows])
    assert_allclose(counts[:, :2].sum(axis=0), [1, 2])
    assert_allclose([row[1:] for row in table(run, 2, "emissions").rows], counts[:, :2] / counts[:, 2:])
