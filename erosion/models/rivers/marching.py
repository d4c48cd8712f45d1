"""The tuned river step, which takes the schedule's place whenever no learner's pass is swapped in."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache

import numpy as np

from erosion.assets import asset
from erosion.gpu.device import Device
from erosion.gpu.engine import Field
from erosion.gpu.passes import R32F, RGBA32F, Array, Shape, shape_of
from erosion.gpu.program import Program, supplied
from erosion.gpu.source import ShaderError, Source, load
from erosion.gpu.textures import GLEngine, TextureField, texture_of
from erosion.models.reduce import Summary, fold
from erosion.models.rivers import laws
from erosion.models.rivers.layout import MARGIN, MOST_STEPS, Division, Layout, layouts
from erosion.models.rivers.parameters import DEFAULTS
from erosion.models.rivers.schedule import Fields

_TUNED = asset("shaders", "tuned")
_STATE = ("height", "water", "sediment", "gone")
_WORTH_COMPILING = {2: 5e6, MOST_STEPS: 3e8}
"""The cell-steps after which a software renderer gains from a deeper kernel about what compiling it costs."""

_work: Counter[Device] = Counter()


def kernel_source(layout: Layout, steps: int) -> Source:
    import jinja2

    path = _TUNED / "march.glsl.jinja"
    template = jinja2.Template(path.read_text(encoding="utf-8"), trim_blocks=True, lstrip_blocks=True)
    return load(path, template.render(steps=steps, margin=MARGIN, **asdict(layout)))


@cache
def _kernel(device: Device, layout: Layout, steps: int) -> Program:
    program = Program(device, kernel_source(layout, steps))
    with device:
        for unit, name in enumerate([*_STATE, *(f"next_{name}" for name in _STATE)]):
            program.uniforms[name].value = unit
    return program


@cache
def best_layout(device: Device) -> Layout:
    """Drivers differ in how they form subgroups, so a layout that uses them must first give a right answer."""
    with device:
        return next(layout for layout in layouts(device) if not layout.shuffle or agrees(device, layout))


def agrees(device: Device, layout: Layout) -> bool:
    random = np.random.default_rng(0)
    state = [random.uniform(0, size, (9, 701)).astype("f4") for size in (0.2, 0.02, 0.01)]
    stepper = Marching(GLEngine(device), np.zeros(state[0].shape, bool), layout)
    fields = dict(zip(_STATE, [*map(stepper.stored, state), stepper.no_tally()], strict=True))
    try:
        [(_, after)] = stepper.launches(fields, 1, DEFAULTS)
    except ShaderError:
        return False
    expected = laws.step(state[0], state[1], state[2], **DEFAULTS)
    return all(
        np.allclose(stepper.read(after[name]), right, atol=1e-5) for name, right in zip(_STATE, expected, strict=False)
    )


class Marching:
    """A Stepper. Kernels of every depth give the same bits, so it is free to choose among them."""

    def __init__(self, engine: GLEngine, outlet: Array, layout: Layout | None = None) -> None:
        self.engine, self.device, self._shape = engine, engine.device, shape_of(outlet)
        self._division = division = Division(layout or best_layout(self.device), self._shape)
        self._wraps = not outlet[:, [0, -1]].all()
        self._outlets = engine.buffer(division.outlet_bits(outlet, self._wraps))
        unread = 0 if self._wraps else MARGIN
        self._geometry = {
            "span": division.span,
            "columns": division.columns,
            "ghosts": MARGIN,
            "readable": (unread, division.texels - 1 - unread),
        }
        self._shapes: list[Shape] = [(self._shape[0], division.texels)] * 3 + [(division.strips, division.threads)]
        # Taking both sets of textures now refuses a grid that does not fit before any time is spent on it.
        _ = [engine.blank(shape, RGBA32F) for shape in self._shapes * 2]

    def stored(self, values: Array) -> Field:
        return self.engine.field(self._division.packed(values), RGBA32F)

    def no_tally(self) -> Field:
        return self.engine.field(np.zeros((*self._shapes[-1], 4), "f4"), RGBA32F)

    def launches(self, fields: Fields, count: int, values: Mapping[str, float]) -> Iterator[tuple[int, Fields]]:
        _work[self.device] += count * self._shape[0] * self._shape[1]
        worth = [
            steps for steps, work in _WORTH_COMPILING.items() if not self.device.software or _work[self.device] >= work
        ]
        with self.device:
            self._outlets.bind_to_storage_buffer(0)
            for steps in sorted([1, *worth], reverse=True):
                launches, count = divmod(count, steps)
                if launches:
                    kernel = _kernel(self.device, self._division.layout, steps)
                    kernel.set({**values, **self._geometry})
                for _ in range(launches):
                    fields = self._launch(kernel, fields)
                    yield steps, fields

    def _launch(self, kernel: Program, fields: Fields) -> Fields:
        """On a GPU a launch can take microseconds, so this does no more than it must."""
        made = {name: self.engine.blank(shape, RGBA32F) for name, shape in zip(_STATE, self._shapes, strict=True)}
        for unit, name in enumerate(_STATE):
            texture_of(fields[name]).bind_to_image(unit, True, False)
            made[name].texture.bind_to_image(len(_STATE) + unit, False, True)
        for first, strips in self._division.bands:
            kernel.uniforms["first_strip"].value = first
            kernel.shader.run(self._division.groups, strips)
        self.device.gl.memory_barrier()
        if self._wraps:
            for name in _STATE[:3]:
                self._helper("ghosts", (self._shape[0], 2 * MARGIN), made[name])
        return made

    def _helper(self, name: str, threads: Shape, field: Field, **outputs: TextureField) -> None:
        images = {"packed_field": texture_of(field)} | {key: output.texture for key, output in outputs.items()}
        supplied(self.device, _TUNED / f"{name}.glsl").dispatch(threads, images, self._geometry)

    def plain(self, field: Field) -> Field:
        plain = self.engine.blank(self._shape, R32F)
        self._helper("unpack", self._shape, field, plain=plain)
        return plain

    def read(self, field: Field) -> Array:
        return self._division.unpacked(field.read())

    def summary(self, field: Field) -> Summary:
        folded = self.engine.blank(fold.output_shape((self._shape[0], self._division.texels - 2 * MARGIN)), RGBA32F)
        self._helper("fold", folded.shape, field, folded=folded)
        return Summary.of(folded)
