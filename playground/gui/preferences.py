"""What the window remembers between starts."""

import json

from PySide6.QtCore import QSettings

from playground.core import PlaygroundError
from playground.engine.house_style import HouseStyle
from playground.files.lesson_records import read_house_style
from playground.qt.places import home


def _settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    return str(_settings().value(key, default))


def remember(key: str, text: str) -> None:
    _settings().setValue(key, text)


def remembered_house() -> HouseStyle:
    try:
        return read_house_style(json.loads(recall("house style", "{}")))
    except (ValueError, PlaygroundError):
        return HouseStyle()


def remember_house(house: HouseStyle) -> None:
    remember("house style", json.dumps(vars(house)))
