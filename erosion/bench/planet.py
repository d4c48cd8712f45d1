"""Making a planet."""

import time
from collections.abc import Iterator
from pathlib import Path

from erosion.bench.commands import EROSION, timed
from erosion.bench.figure import Figure
from erosion.gpu.device import headless
from erosion.gpu.textures import GLEngine
from erosion.models.parameters import resolve
from erosion.models.planet.model import PlanetModel
from erosion.terrain.ground import World

_GROUP = "A planet"


def _seconds(columns: int) -> float:
    start = time.perf_counter()
    with headless():
        world = World(seed=columns, size=(columns // 2, columns))
        model = PlanetModel(GLEngine(headless()), world, resolve(PlanetModel.parameters, {}))
        model.step(model.default_steps)
        model.array("koppen")
    return time.perf_counter() - start


def measure(folder: Path) -> Iterator[Figure]:
    _seconds(32)  # Compiles the shaders.
    for columns in 256, 708:
        yield Figure(_GROUP, f"{columns}x{columns // 2}, from plates to classes", _seconds(columns), "s")
    yield Figure(_GROUP, "erosion run planet", timed([*EROSION, "run", "planet"], folder, 3), "s")
