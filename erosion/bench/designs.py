"""Our own ways to do the river step, for timing side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from erosion.gpu.device import headless
from erosion.gpu.engine import Field
from erosion.gpu.passes import Array, Pass
from erosion.gpu.textures import GLEngine
from erosion.library import Rivers
from erosion.models import speed
from erosion.models.rivers.parameters import DEFAULTS
from erosion.models.rivers.schedule import CALM

NAMES = ("height", "water", "sediment")


@dataclass(frozen=True)
class Running:
    advance: Callable[[int], object]
    """Do that many steps, a multiple of 12, and wait for them."""
    read: Callable[[], Sequence[Array]]
    wraps: bool = False
    """Whether its edges wrap. Otherwise the outer ring is an outlet, as it is by default."""


Design = Callable[[Sequence[Array]], Running]


def library(state: Sequence[Array]) -> Running:
    sim = Rivers(state[0], water=state[1], sediment=state[2])

    def advance(steps: int) -> None:
        sim.step(steps)
        with headless() as gl:
            gl.finish()

    return Running(advance, lambda: [sim[name] for name in NAMES])


def passes(*schedule: Pass, steps_each: int = 1) -> Design:
    def start(state: Sequence[Array]) -> Running:
        engine = GLEngine(headless())
        fields: dict[str, Field] = {name: engine.field(values) for name, values in zip(NAMES, state, strict=True)}

        def advance(steps: int) -> None:
            with engine.device:
                for _ in range(steps // steps_each):
                    for step in schedule:
                        fields.update(engine.run(step, fields, DEFAULTS))
                    fields.update({name: fields.pop(f"next_{name}") for name in NAMES})
                engine.wait()

        return Running(advance, lambda: [fields[name].read() for name in NAMES], wraps=True)

    return start


LIBRARY = "erosion.Rivers"
TASKS: dict[str, Design] = {
    "two passes": passes(*CALM),
    "fuse": passes(speed.fuse),
    "tile": passes(speed.tile),
    "many-steps": passes(speed.many_steps, steps_each=speed.STEPS_A_LAUNCH),
}
