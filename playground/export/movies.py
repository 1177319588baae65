"""Writes GIF and MP4, one frame at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops, ImageColor

from playground.core import PlaygroundError
from playground.engine.frame import Frame, between, glides
from playground.export.contents import Page
from playground.export.renderer import Renderer
from playground.export.stills import to_pillow

TICK = 40
"""Milliseconds: 25 frames a second."""
END_PAUSE = 2400
LARGEST_VIDEO = (4096, 2304)
"""That Windows decodes."""
BT709 = TV_RANGE = 1
"""As FFmpeg numbers them. Players take untagged video of this size for BT.709, which would shift its colours."""
Timed = tuple[Image.Image, int]


def timed_pictures(renderer: Renderer, frames: Iterable[Frame], pages: Sequence[Page]) -> Iterator[Timed]:
    """Pictures and their milliseconds. A long run goes faster, so that the whole lasts no more than about 15 s."""
    total = len(pages)
    ticks, before = pages[0].ticks or int(np.clip(15_000 / TICK / total, 4, 22)), None
    for place, frame in enumerate(frames, start=1):
        moving = min(ticks // 2, 9) if before is not None and glides(before, frame) else 0
        for tick in range(1, moving + 1):
            assert before is not None
            yield to_pillow(renderer.image(between(before, frame, tick / (moving + 1)))), TICK
        yield to_pillow(renderer.image(frame)), END_PAUSE if place == total else (ticks - moving) * TICK
        before = frame


def shared_palette(samples: Sequence[Image.Image], paper: str) -> Image.Image:
    """One palette for every frame, so that nothing flickers."""
    colours = np.concatenate([np.asarray(sample)[::2, ::2].reshape(-1, 3) for sample in samples])
    unique, counts = np.unique(
        colours.astype(np.uint32) @ np.array([65536, 256, 1], dtype=np.uint32), return_counts=True
    )
    # Weighting by a root keeps the wide tints exact without crowding out the colour of a small marker.
    weighted = np.repeat(unique, np.sqrt(counts).astype(int))
    strip = np.stack([weighted >> 16, weighted >> 8, weighted], axis=-1).astype(np.uint8)[None]
    chosen = np.reshape(Image.fromarray(strip).quantize(255).getpalette() or [], (-1, 3))
    # The paper comes first, and has no close rival.
    blank = ImageColor.getrgb(paper)
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([blank, chosen[np.abs(chosen - blank).max(axis=1) > 6]]).ravel().tolist())
    return palette


def write_gif(stream: BinaryIO, pictures: Iterable[Timed], palette: Image.Image) -> None:
    """Pillow's own writer would keep every frame in memory."""
    before, paper = None, (palette.getpalette() or [])[:3]
    for picture, duration in pictures:
        box = (
            (0, 0, *picture.size)
            if before is None
            else ImageChops.difference(before, picture).getbbox() or (0, 0, 1, 1)
        )
        changed = picture.crop(box).quantize(palette=palette, dither=Image.Dither.NONE)
        # Pillow matches colours only roughly, and the paper must be exact.
        changed.paste(0, mask=Image.fromarray((np.asarray(picture.crop(box)) == paper).all(axis=2)))
        if before is None:
            stream.writelines(GifImagePlugin.getheader(changed, info={"loop": 0, "optimize": False})[0])
        stream.writelines(GifImagePlugin.getdata(changed, offset=box[:2], duration=duration, disposal=1))
        before = picture
    stream.write(b";")


def require_av() -> Any:
    try:
        import av
    except ImportError:
        raise PlaygroundError(
            "MP4 needs the optional package av. Install it with `pip install av` (from a checkout: "
            "`uv run --extra av playground`), or export a GIF."
        ) from None
    return av


def write_mp4(path: Path, pictures: Iterable[Timed], size: tuple[int, int]) -> None:
    av = require_av()
    # With its index at the front, a film starts to play before all of it has been downloaded.
    with av.open(str(path), "w", format="mp4", container_options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", rate=1000 // TICK, options={"crf": "18", "preset": "veryfast"})
        # H.264 as slide programs play it needs even sides.
        width, height, codec = size[0] // 2 * 2, size[1] // 2 * 2, video.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = TV_RANGE
        clock = 0
        for picture, duration in pictures:
            frame = av.VideoFrame.from_image(picture.crop((0, 0, width, height)))
            frame = frame.reformat(format="yuv420p", dst_colorspace=BT709, dst_color_range=TV_RANGE)
            for _ in range(duration // TICK):
                frame.pts, clock = clock, clock + 1
                container.mux(video.encode(frame))
        container.mux(video.encode())
