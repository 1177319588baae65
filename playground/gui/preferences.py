"""What the window remembers between starts."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def home() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("PLAYGROUND_HOME") or Path(shared) / "model-playground")


def _settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    return str(_settings().value(key, default))


def remember(key: str, text: str) -> None:
    _settings().setValue(key, text)
