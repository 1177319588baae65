import os
import shutil

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The matrices here are small, and parallel test workers would fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from playground.core import registry
from playground.plugins import loading

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def qapp_cls():
    from playground.qt.binding import Application

    return Application


@pytest.fixture(autouse=True)
def no_outside_algorithms():
    """A plug-in or an estimator from one test must not turn up in the next."""
    yield
    registry._added.clear()
    registry._kept.clear()
    loading.FILES.clear()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
