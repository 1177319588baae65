"""Tells a file's kind from its content. Nothing that is opened is ever run."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from playground.core import Dataset
from playground.core.errors import FileProblem
from playground.engine.scene import Scene
from playground.files.disk import read_bytes
from playground.files.formats import parse_bytes
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX, from_json
from playground.files.table import Table
from playground.lessons.lesson import Lesson

PNG_KEY = "model-playground-scene"


def read_any(path: Path, built_in: Callable[..., Dataset], sampled: bool = False) -> Table | Scene | Lesson:
    content = read_bytes(path)
    if content.startswith(b"\x89PNG"):
        return from_json(path.name, _carried_scene(path.name, content), built_in)
    if path.suffix.lower() in (SCENE_SUFFIX, LESSON_SUFFIX, ".json") or re.match(rb'\W*\{\s*"', content[:200]):
        return from_json(path.name, content, built_in)
    return parse_bytes(path.name, content, sampled)


def _carried_scene(source: str, content: bytes) -> str:
    from PIL import Image

    try:
        text = Image.open(io.BytesIO(content), formats=["PNG"]).info.get(PNG_KEY)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise FileProblem(f"“{source}” is a damaged picture. Open another copy of it.") from error
    if not text:
        raise FileProblem(
            f"“{source}” carries no scene. Only a picture that the playground exported with its data can be opened."
        )
    return str(text)
