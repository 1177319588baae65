"""The files that were opened or saved last."""

import json
from pathlib import Path

from playground.gui.preferences import recall, remember

RECENT_FILES, OWN_LESSONS = 10, 60


def recent_files(kind: str = "recent") -> list[Path]:
    try:
        return [Path(name) for name in json.loads(recall(kind, "[]"))]
    except (ValueError, TypeError):
        return []


def note_recent(path: Path, is_lesson: bool = False) -> None:
    for kind, most in {"recent": RECENT_FILES, **({"lessons": OWN_LESSONS} if is_lesson else {})}.items():
        paths = dict.fromkeys([path.absolute(), *recent_files(kind)])
        remember(kind, json.dumps([str(each) for each in paths][:most]))
