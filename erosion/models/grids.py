"""Neighbourhoods. shaders/include/grid.glsl lists the same neighbours in the same order."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from erosion.gpu.passes import Array


@dataclass(frozen=True)
class Grid:
    steps: Mapping[str, tuple[int, int]]
    """The (x, y) step to each neighbour, by name."""

    def around(self, field: Array) -> Array:
        """`around(f)[k]` holds each cell's k-th neighbour. Edges wrap."""
        return np.stack([np.roll(field, (-y, -x), (0, 1)) for x, y in self.steps.values()])


FOUR = Grid({"east": (1, 0), "west": (-1, 0), "south": (0, 1), "north": (0, -1)})
