"""Draws a model's fields as a lit block of land or a flat map, with or without a window.

Shading is painted once into a texture, and the mesh only wears it. So turning the camera costs one draw,
and a software renderer shades that texture and not every pixel of the window.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import moderngl
import numpy as np
from PIL import Image, ImageColor

from erosion.assets import asset
from erosion.gpu.device import Device
from erosion.gpu.engine import Field
from erosion.gpu.passes import Array, Shape
from erosion.gpu.program import supplied
from erosion.gpu.source import load
from erosion.gpu.textures import texture_of
from erosion.models.display import Lens, Scenery
from erosion.terrain.generate import fractal_noise
from erosion.terrain.resample import fitted
from erosion.viewer.camera import BASE, Camera
from erosion.viewer.mesh import sides, top

SKY = (0.80, 0.86, 0.92)
_EXAGGERATION = 7.5
_PEAKS = (0.03, 0.22)
_GRAIN = 512
_HEX_ROW = 3**0.5 / 2


@dataclass(frozen=True)
class Detail:
    """Along the map's longer side: quads of mesh, and texels of light and of paint."""

    mesh: int
    light: int
    skin: int
    samples: int = 0


LIVE_SOFTWARE = Detail(mesh=192, light=192, skin=640)
STILL = Detail(mesh=256, light=256, skin=1024)
HARDWARE = Detail(mesh=768, light=1024, skin=2048, samples=4)


def live_detail(device: Device) -> Detail:
    return LIVE_SOFTWARE if device.software else HARDWARE


class Renderer:
    """For one shape of grid. Call its methods inside `with device:`."""

    def __init__(self, device: Device, shape: Shape, detail: Detail, hexes: bool = False) -> None:
        self.device, self.gl, self.shape, self.detail, self._hexes = device, device.gl, shape, detail, hexes
        width, depth = shape[1], shape[0] * (_HEX_ROW if hexes else 1)
        self.extent = width / max(width, depth), depth / max(width, depth)
        self._land = self._texture(fitted(shape, min(max(shape), detail.skin)), "f4")
        self._light = self._texture(fitted(shape, detail.light), "f1")
        self._skin = self._texture(fitted(shape, detail.skin), "f1")
        self._programs: dict[str, moderngl.Program] = {}
        self._meshes: dict[tuple[str, bool], moderngl.VertexArray] = {}
        self._targets: tuple[moderngl.Framebuffer, moderngl.Framebuffer] | None = None
        self._lens: tuple[Lens, Mapping[str, Field], moderngl.Texture] | None = None
        self._peak = _PEAKS[0]
        self._matrix = np.eye(4)

    @cached_property
    def _grain(self) -> moderngl.Texture:
        return self._texture((_GRAIN, _GRAIN), "f1", _grain())

    def _texture(self, shape: Shape, dtype: str, data: Array | None = None) -> moderngl.Texture:
        texture = self.gl.texture(shape[::-1], 4, data, dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def paint(self, fields: Mapping[str, Field], scenery: Scenery, lens: Lens | None = None) -> None:
        """Take in the model as it now stands."""
        natural = _EXAGGERATION * (scenery.high - scenery.low) / scenery.cells
        self._peak = min(max(natural, _PEAKS[0]), _PEAKS[1])
        values = {
            "low": scenery.low,
            "lift": self._peak / (scenery.high - scenery.low),
            "puddle": scenery.puddle,
            "extent": self.extent,
            "peak": self._peak,
            "steepen": min(max(natural / self._peak, 1), 1.5),
            "bare": lens is not None,
        }
        names = {"ground": scenery.ground, "water": scenery.water, "cover": scenery.cover}
        self._compute(
            "gather", {"land": self._land} | {role: texture_of(fields[name]) for role, name in names.items()}, values
        )
        if not lens or self._shaded(lens):
            values |= self._sampled(land=self._land, grain=self._grain)
            if not lens:
                self._compute("light", {"light": self._light}, values)
            values |= self._sampled(land=self._land, grain=self._grain, light=self._light)
            self._compute("paint", {"skin": self._skin}, values)
            if not self.device.software:
                self._skin.build_mipmaps()
                self._skin.anisotropy = 8
        self._lens = None
        if lens:
            stops = np.array([[ImageColor.getcolor(colour, "RGBA") for colour in lens.colours or ["black"]]], "u1")
            self._lens = (
                lens,
                {name: fields[name] for name in lens.fields},
                self._texture((1, stops.shape[1]), "f1", stops),
            )

    def _shaded(self, lens: Lens) -> bool:
        """Pictures and classes keep their exact colours, and smooth shading would blur the hexes."""
        return bool(lens.colours) and not lens.labels and not self._hexes

    def _compute(self, name: str, images: Mapping[str, moderngl.Texture], values: Mapping[str, object]) -> None:
        width, height = next(iter(images.values())).size
        settings = {key: value for key, value in values.items() if key not in images}
        supplied(self.device, asset("shaders", "viewer", f"{name}.glsl")).dispatch((height, width), images, settings)

    @staticmethod
    def _sampled(**textures: moderngl.Texture) -> dict[str, int]:
        for unit, texture in enumerate(textures.values(), 1):
            texture.use(unit)
        return {name: unit for unit, name in enumerate(textures, 1)}

    def draw(self, camera: Camera, size: tuple[int, int]) -> moderngl.Framebuffer:
        """What was last painted, at `size` pixels."""
        drawn, resolved = self._framebuffers(size)
        drawn.use()
        drawn.clear(*SKY, 1.0)
        self.gl.enable_only(moderngl.DEPTH_TEST)
        self._matrix, eye = camera.placed(size[0] / size[1], self.extent, self._peak)
        values: dict[str, object] = {"camera": self._matrix.T.ravel(), "eye": eye, "extent": self.extent, "base": BASE}
        textures = {"land": self._land, "skin": self._skin}
        if self._lens:
            lens, fields, textures["ramp"] = self._lens
            roles = {"field": lens.field, "arrows": lens.arrows or lens.field, "coast": lens.coast or lens.field}
            textures |= {role: texture_of(fields[name]) for role, name in roles.items()}
            values |= {
                "shaded": self._shaded(lens),
                "hexes": self._hexes,
                "pointing": bool(lens.arrows),
                "coasted": bool(lens.coast),
            }
            ends = np.log2([lens.low, lens.high]) if lens.logarithmic else (lens.low, lens.high)
            values |= {"range": ends, "logarithmic": lens.logarithmic, "coloured": not lens.colours}
        values |= self._sampled(**textures)
        for part in ["lens" if self._lens else "land", *([] if camera.flat else ["side"])]:
            mesh = self._mesh(part, camera.flat)
            for name in values.keys() & set(mesh.program):
                mesh.program[name] = values[name]
            mesh.render()
        if drawn is not resolved:
            self.gl.copy_framebuffer(resolved, drawn)
        return resolved

    def _framebuffers(self, size: tuple[int, int]) -> tuple[moderngl.Framebuffer, moderngl.Framebuffer]:
        def made(samples: int) -> moderngl.Framebuffer:
            return self.gl.framebuffer(
                self.gl.texture(size, 4, samples=samples), self.gl.depth_renderbuffer(size, samples=samples)
            )

        if not self._targets or self._targets[0].size != size:
            plain, samples = made(0), min(self.detail.samples, self.gl.max_samples)
            self._targets = made(samples) if samples else plain, plain
        return self._targets

    def _mesh(self, part: str, flat: bool) -> moderngl.VertexArray:
        if part not in self._programs:
            self._programs[part] = drawing_program(self.gl, "land.vert", f"{part}.frag")
        if (part, flat) not in self._meshes:
            quads = (1, 1) if flat else fitted(self.shape, self.detail.mesh)
            vertices, triangles = sides(quads) if part == "side" else top(quads)
            content = [(self.gl.buffer(vertices), "2f 1f", "corner", "foot")]
            self._meshes[part, flat] = self.gl.vertex_array(self._programs[part], content, self.gl.buffer(triangles))
        return self._meshes[part, flat]

    def present(self, picture: moderngl.Framebuffer) -> None:
        """Copy a drawing to the lower left of the framebuffer in use.

        moderngl's own copy stops at the size that the window had when it opened.
        """
        if "copy" not in self._programs:
            self._programs["copy"] = drawing_program(self.gl, "copy.vert", "copy.frag")
            self._meshes["copy", True] = self.gl.vertex_array(self._programs["copy"], [])
        self.gl.enable_only(moderngl.NOTHING)
        drawing = picture.color_attachments[0]
        assert isinstance(drawing, moderngl.Texture)
        drawing.use(0)
        self._meshes["copy", True].render(vertices=3)

    def picture(self, camera: Camera, size: tuple[int, int], smooth: int = 2) -> Image.Image:
        """Drawn `smooth` times too large, then reduced."""
        return image_of(self.draw(camera, (size[0] * smooth, size[1] * smooth))).reduce(smooth)

    def cell_at(self, right: float, down: float) -> tuple[float, float] | None:
        """The (x, y) in cells under a point of the last drawing, given in fractions of its size."""
        if not self._targets or not (0 <= right < 1 and 0 <= down < 1):
            return None
        target = self._targets[1]
        pixel = int(right * target.width), target.height - 1 - int(down * target.height), 1, 1
        depth = np.frombuffer(target.read(pixel, components=1, attachment=-1, dtype="f4"), "f4")[0]
        point = np.linalg.solve(self._matrix, [2 * right - 1, 1 - 2 * down, 2 * float(depth) - 1, 1])
        x, y = point[:2] / point[3] / self.extent + 0.5
        if not (depth < 1 and 0 <= x < 1 and 0 <= y < 1):
            return None
        x, y = x * self.shape[1], y * self.shape[0]
        if not self._hexes:
            return x, y
        rows = [min(max(round(y) + step, 0), self.shape[0] - 1) for step in (-1, 0)]
        centres = [(round(x - 0.5 - self._shift(row)) + 0.5, row + 0.5) for row in rows]
        x, y = min(centres, key=lambda at: np.hypot(at[0] + self._shift(int(at[1])) - x, (at[1] - y) * _HEX_ROW))
        return x % self.shape[1], y

    def _shift(self, row: int) -> float:
        """How far east of a square cell's centre a hex's is."""
        return (0.25 if row % 2 else -0.25) * self._hexes

    def point_of(self, x: float, y: float) -> tuple[float, float] | None:
        """The reverse of `cell_at`."""
        spot = np.array([(x + self._shift(int(y))) / self.shape[1], y / self.shape[0]])
        texel = int(spot[0] * self._land.width), int(spot[1] * self._land.height), 1, 1
        surface = np.frombuffer(self.gl.framebuffer(self._land).read(texel, components=4, dtype="f4"), "f4")[2]
        clip = self._matrix @ [*((spot - 0.5) * self.extent), surface, 1]
        return ((1 + clip[0] / clip[3]) / 2, (1 - clip[1] / clip[3]) / 2) if clip[3] > 0 else None


def drawing_program(gl: moderngl.Context, vertex: str, fragment: str) -> moderngl.Program:
    vertex, fragment = (load(asset("shaders", "viewer", name)).text for name in (vertex, fragment))
    return gl.program(vertex_shader=vertex, fragment_shader=fragment)


def image_of(framebuffer: moderngl.Framebuffer, size: tuple[int, int] | None = None) -> Image.Image:
    size = size or framebuffer.size
    return Image.frombuffer("RGB", size, framebuffer.read((0, 0, *size), components=4), "raw", "RGBX", 0, -1).convert(
        "RGB"
    )


def _grain() -> Array:
    """Four noises, from broad patches down to single trees."""
    random = np.random.default_rng(1)
    bands = [(6, 160), (14, 200), (200, _GRAIN), (90, _GRAIN)]
    noises = [fractal_noise(random, (_GRAIN, _GRAIN), *band, persistence=0.7) for band in bands]
    return np.asarray((128 + 30 * np.dstack(noises)).clip(0, 255), "u1")
