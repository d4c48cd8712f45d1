"""The Python API."""

from dataclasses import dataclass
from numbers import Integral

from numpy.typing import ArrayLike

from erosion.errors import InputError
from erosion.gpu.device import Device, headless
from erosion.gpu.passes import Array
from erosion.gpu.textures import GLEngine
from erosion.models.model import Ledger
from erosion.models.parameters import resolve
from erosion.models.rivers.model import RiversModel
from erosion.terrain.generate import valley
from erosion.terrain.ground import World

__all__ = ["Result", "Rivers", "erode", "opengl", "valley"]


def opengl() -> Device:
    """`with erosion.opengl() as ctx:` gives the moderngl context that erosion itself uses."""
    return headless()


class Rivers:
    """A river simulation that stays on the GPU. Arrays go in and come out in the units of `dem`."""

    def __init__(
        self,
        dem: ArrayLike,
        *,
        water: ArrayLike | None = None,
        sediment: ArrayLike | None = None,
        edges: str = "open",
        sea_level: float | None = None,
        scale: float | None = None,
        **parameters: float,
    ) -> None:
        values = resolve(RiversModel.parameters, parameters)
        world = World(dem, edges, sea_level, scale)
        self._model = RiversModel(GLEngine(headless()), world, values, water, sediment)

    @property
    def steps(self) -> int:
        return self._model.state.steps

    def step(self, count: int = 1) -> None:
        if not isinstance(count, Integral) or count < 0:
            raise InputError(f"The number of steps is {count!r}. Give a whole number, 0 or more.")
        with headless():
            self._model.step(int(count))

    def __getitem__(self, name: str) -> Array:
        return self._model.array(name)

    def ledger(self) -> Ledger:
        return self._model.ledger()


@dataclass(frozen=True, eq=False)
class Result:
    height: Array
    water: Array
    sediment: Array
    ledger: Ledger


def erode(dem: ArrayLike, steps: int = 200, **options: object) -> Result:
    sim = Rivers(dem, **options)  # type: ignore[arg-type]
    sim.step(steps)
    return Result(sim["height"], sim["water"], sim["sediment"], sim.ledger())
