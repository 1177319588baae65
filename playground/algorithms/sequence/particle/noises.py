"""Noises with which a cloud of particles keeps up with the points."""

from dataclasses import replace

import numpy as np

from playground.algorithms.families.tracking.fit import observations, observed_times, scales
from playground.algorithms.families.tracking.params import Tracking
from playground.algorithms.families.tracking.noises import Noises, as_setting, suggested_noises, suggested_speed
from playground.algorithms.families.tracking.exact import exact
from playground.core import Dataset

REACH = {"level": 1.75, "velocity": 1.0}
"""How far weighing can safely move a cloud's mean, in its deviations. Poor velocities take longer to mend."""


def noises_within_reach(data: Dataset, params: Tracking) -> Noises:
    """Weighing cannot take the mean beyond the cloud, so the cloud must be wide enough for the largest update.

    Widening q and σ alike does that, and leaves the gain as it is.
    """
    q, sigma = noises = suggested_noises(data, params)
    if len(data) < 2:
        return noises
    tried = replace(params, process_sigma=q, sigma=sigma, start_speed=suggested_speed(data, params))
    kalman = exact(observations(data, params) / scales(params), observed_times(data, params), tried)
    updates = np.linalg.norm(kalman.means[:, 1] - kalman.means[:, 0], axis=1) / kalman.deviations[:, 0]
    wider = max(updates.max() / REACH[params.motion], 1)
    return Noises(as_setting(wider * q), as_setting(wider * sigma))
