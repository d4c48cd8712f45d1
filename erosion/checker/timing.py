"""How fast a passing answer is, beside others. It is shown for interest: no verdict depends on a clock."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from erosion.checker.glsl.rewrite import Level
from erosion.checker.traced import Traced, Vetted
from erosion.checker.verdict import Timings
from erosion.course.task import Scene
from erosion.gpu.device import Device, headless
from erosion.gpu.engine import Field
from erosion.gpu.passes import Pass
from erosion.gpu.source import Source
from erosion.gpu.textures import GLEngine

_TRIALS = 3


@dataclass(frozen=True)
class Entrant:
    sources: Mapping[Pass, Source]
    steps: int
    """How many steps running them once makes."""


def fastest(work: Callable[[], object], trials: int = _TRIALS) -> float:
    """Seconds, after one run to warm up."""
    work()
    times = []
    for _ in range(trials):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def copy_rate(device: Device) -> float:
    size, copies = (2**26, 1) if device.software else (2**28, 8)
    with device as gl:
        buffers = gl.buffer(bytes(size)), gl.buffer(reserve=size)

        def copy() -> None:
            for _ in range(copies):
                gl.copy_buffer(buffers[1], buffers[0])
            gl.finish()

        return 2 * size * copies / fastest(copy)


def race(entrants: Mapping[str, Entrant], scene: Scene) -> Timings:
    """A job for the worker."""
    device = headless()
    side, launches = (400, 1) if device.software else (2400, 20)
    with device:
        engine = GLEngine(device)
        fields = {
            name: engine.field(np.pad(values, (0, side), "wrap")[:side, :side]) for name, values in scene.fields.items()
        }
        seconds = {
            name: _seconds(engine, entrant, fields, scene, launches) / launches / entrant.steps
            for name, entrant in entrants.items()
        }
    return Timings(side, seconds, copy_rate(device), device.software)


def _seconds(engine: GLEngine, entrant: Entrant, fields: Mapping[str, Field], scene: Scene, launches: int) -> float:
    def run(steps: Sequence[Pass]) -> None:
        for step in steps:
            engine.run(step, fields, scene.parameters)
        engine.wait()

    # Guards would spoil the timing. Once the guarded shader has ended on these very inputs, the bare one must too.
    vetted = [Vetted(engine.device, step, source) for step, source in entrant.sources.items()]
    engine.swapped = {each.step.name: Traced(each, Level.GUARD) for each in vetted}
    run(list(entrant.sources))
    engine.swapped = {each.step.name: each.unguarded for each in vetted}
    return fastest(lambda: run(list(entrant.sources) * launches))
