"""Joins Qt objects to the interaction's signals."""

import sys
from collections.abc import Callable
from typing import Any

from psygnal import SignalInstance
from PySide6.QtCore import QObject
from shiboken6 import isValid


class _Listener(QObject):
    """It is its owner's child, and a signal holds it only weakly, so it stops listening when its owner is deleted."""

    def __init__(self, method: Any) -> None:
        super().__init__(method.__self__)
        self._method = method

    def hear(self, *arguments: object) -> None:
        try:
            if isValid(self):
                self._method(*arguments)
        except Exception:
            # As with Qt's own signals, one panel's fault neither stops the change nor keeps it from the others.
            sys.excepthook(*sys.exc_info())


def listen(method: Callable[..., object], *signals: SignalInstance) -> None:
    """`method` belongs to a Qt object."""
    listener = _Listener(method)
    for signal in signals:
        signal.connect(listener.hear, check_nargs=False)
