"""Frames as an animated GIF, and pictures as text that a page can carry."""

import base64
import io
from collections.abc import Sequence

from PIL import Image

from erosion.gpu.passes import Array

_FRAME_MS, _LAST_FRAME_MS = 120, 2000


def enlarged(frame: Array, longest: int = 570) -> Image.Image:
    """With each cell a whole number of pixels, so that cells stay crisp."""
    image = Image.fromarray(frame)
    factor = max(1, longest // max(image.size))
    return image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST)


def gif(frames: Sequence[Image.Image]) -> bytes:
    """One undithered palette serves every frame, so what does not change neither flickers nor costs bytes."""
    small = [
        frame.resize((max(1, frame.width // 3), max(1, frame.height // 3)), Image.Resampling.NEAREST)
        for frame in (frames[0], frames[-1])
    ]
    sample = Image.new("RGB", (small[0].width, 2 * small[0].height))
    for row, image in enumerate(small):
        sample.paste(image, (0, row * image.height))
    palette = sample.quantize(255, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(
        data := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations if rest else 0, loop=0
    )
    return data.getvalue()


def encoded(image: Image.Image, kind: str = "png") -> bytes:
    image.save(data := io.BytesIO(), kind, quality=88, compress_level=1)
    return data.getvalue()


def data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
