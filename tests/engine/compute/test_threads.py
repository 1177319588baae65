import threading

import playground
from playground.engine.compute.code_lines import code_lines
from playground.engine.compute.threads import Errand, Interrupted


def test_a_stopped_sleeper_holds_up_no_tracing_and_ends_when_it_wakes():
    asleep, alarm, run = threading.Event(), threading.Lock(), playground.fit("kmeans", playground.dataset("blobs"))
    with alarm:
        sleeper = Errand(lambda: (asleep.set(), alarm.acquire(), sum(step for step in range(100))))
        asleep.wait()
        Errand(lambda: None).outcome.result()
        sleeper.stop()
        *_, lines = Errand(lambda: list(code_lines(run))).outcome.result(timeout=20)
        assert lines.of(run.steps[-1])
    assert isinstance(sleeper.outcome.exception(timeout=20), Interrupted)
