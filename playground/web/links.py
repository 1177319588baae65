"""A scene as the end of an address."""

import base64
import zlib

from playground.core import PlaygroundError
from playground.engine.scene import Scene
from playground.files.scenes import to_json

LONGEST, LARGEST_SCENE = 60_000, 5_000_000


def link_to(scene: Scene) -> str:
    code = base64.urlsafe_b64encode(zlib.compress(to_json(scene).encode(), 9)).decode()
    if len(code) > LONGEST:
        raise PlaygroundError("This scene has too many points for a link. Download it instead.")
    return code


def linked(code: str) -> bytes:
    try:
        unpacking = zlib.decompressobj()
        text = unpacking.decompress(base64.urlsafe_b64decode(code), LARGEST_SCENE)
    except (ValueError, zlib.error):
        text = b""
    if not (text and unpacking.eof):
        raise PlaygroundError("This link is damaged, perhaps because it was cut short. Ask for it again.")
    return text
