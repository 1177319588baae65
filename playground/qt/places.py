"""Where the playground keeps things."""

import os
from pathlib import Path

from PySide6.QtCore import QStandardPaths


def home() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("PLAYGROUND_HOME") or Path(shared) / "model-playground")
