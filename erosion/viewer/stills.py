"""Pictures of a model, with no display."""

from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont

from erosion.gpu.device import headless
from erosion.gpu.engine import Field
from erosion.gpu.passes import Shape
from erosion.models.model import Model, Scenery
from erosion.terrain.resample import fitted
from erosion.viewer.camera import Camera
from erosion.viewer.renderer import HARDWARE, STILL, Renderer

_MAP_SIDE = 1024


class Stills:
    def __init__(self, shape: Shape) -> None:
        self.device = headless()
        with self.device:
            self._renderer = Renderer(self.device, shape, STILL if self.device.software else HARDWARE)

    def take_in(self, model: Model) -> None:
        scenery = model.scenery()
        self.paint({name: model.field(name) for name in scenery.fields}, scenery)

    def paint(self, fields: Mapping[str, Field], scenery: Scenery) -> None:
        with self.device:
            self._renderer.paint(fields, scenery)

    def landscape(self, size: tuple[int, int]) -> Image.Image:
        with self.device:
            return self._renderer.picture(Camera(), size)

    def map(self) -> Image.Image:
        """North is up."""
        with self.device:
            return self._renderer.picture(Camera(flat=True), fitted(self._renderer.shape, _MAP_SIDE)[::-1], smooth=1)


def before_and_after(before: Image.Image, after: Image.Image) -> Image.Image:
    both = Image.new("RGB", (2 * before.width, before.height))
    for left, picture, label in (0, before, "before"), (before.width, after, "after"):
        both.paste(picture, (left, 0))
        ImageDraw.Draw(both).text((left + 16, 12), label, "#1d2329", ImageFont.load_default(24))
    return both
