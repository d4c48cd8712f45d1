"""A dry landscape from a seed: one winding valley, side valleys that branch, and rough hills between.

Positions are complex numbers, east + south * 1j, on a map whose sides are 1. A seed gives the same
landscape at every size, with finer detail on larger grids.
"""

from dataclasses import dataclass

import numpy as np

from erosion.gpu.passes import Array, Shape
from erosion.terrain.limits import check_size
from erosion.terrain.resample import resized

RELIEF = 1000.0
"""Metres from the valley's mouth to the highest peak."""

_DRAFT = 160  # Cells a side of the grid on which the valleys are laid out.
_REACH = 0.03  # The length of one stretch of valley.
_SIDE_REACHES = 330
_MOUTH = 9  # The trunk's lowest points, which take no tributary: it would join off the map.
_HILLSIDE = 1.15  # Slopes, relative to one another.
_TRUNK_SLOPE = 0.1
_SIDE_SLOPE = 0.42


@dataclass
class _Network:
    """Points along the valley floors. Each drains to its parent, which comes before it."""

    points: list[complex]
    parents: list[int]
    beds: list[float]

    def extend(self, parent: int, point: complex, slope: float) -> None:
        self.beds.append(self.beds[parent] + slope * abs(point - self.points[parent]))
        self.points.append(point)
        self.parents.append(parent)


def valley(shape: Shape = (256, 256), seed: int = 0) -> Array:
    """Heights in metres, with the main valley running from north to south."""
    check_size(*shape)
    random = np.random.default_rng(seed)
    network = _trunk(random)
    _branch(network, random)
    floor, distance = _hillsides(network, random)
    # Roughness fades out towards the valley floors, so that it does not dam them.
    rough = resized(0.12 + np.tanh(distance / 0.05), shape)
    height = resized(floor, shape) + 0.022 * rough * fractal_noise(random, shape, coarsest=9, finest=max(shape) // 2)
    height -= height.min()
    return np.asarray(height * (RELIEF / (height.max() or 1)))


def _trunk(random: np.random.Generator) -> _Network:
    south = np.arange(1.06, -0.03, -_REACH / 2)
    bends = [(0.11, 1.0), (0.05, 2.3), (0.014, 5.1)]
    east = 0.5 + sum(size * np.sin(2 * np.pi * (turns * south + random.random())) for size, turns in bends)
    mouth, *upstream = east + 1j * south
    network = _Network([mouth], [0], [0.0])
    for parent, point in enumerate(upstream):
        network.extend(parent, point, _TRUNK_SLOPE)
    return network


def _branch(network: _Network, random: np.random.Generator) -> None:
    """Grow side valleys headwards, each reach towards a random spot that no valley drains yet."""
    goal = len(network.points) + _SIDE_REACHES
    for target in random.uniform(-0.02, 1.02, (8 * _SIDE_REACHES, 2)) @ [1, 1j]:
        offsets = target - np.array(network.points)
        if np.abs(offsets).min() < 1.7 * _REACH:
            continue
        # Preferring a lower junction makes tributaries join at an angle, as real ones do.
        cost = np.abs(offsets) + 0.6 * np.array(network.beds)
        parent = _MOUTH + int(np.argmin(cost[_MOUTH:]))
        heading = offsets[parent] / abs(offsets[parent])
        network.extend(parent, network.points[parent] + _REACH * heading, _SIDE_SLOPE)
        if len(network.points) == goal:
            return


def _hillsides(network: _Network, random: np.random.Generator) -> tuple[Array, Array]:
    """Raise a slope from every reach and keep the lowest. Also gives the distance to the nearest reach."""
    draft = (_DRAFT, _DRAFT)
    south, east = (np.indices(draft) + 0.5) / _DRAFT
    warp = fractal_noise(random, draft, coarsest=10, finest=24) + 1j * fractal_noise(
        random, draft, coarsest=10, finest=24
    )
    cells = (east + 1j * south + 0.008 * warp).astype("c8")
    height, nearest = np.full(draft, np.inf, "f4"), np.full(draft, np.inf, "f4")
    for point, parent, bed in list(zip(network.points, network.parents, network.beds, strict=True))[1:]:
        start, run = complex(network.points[parent]), complex(point - network.points[parent])
        along = np.clip(((cells - start) / run).real, 0, 1)
        distance = np.abs(cells - start - along * run)
        floor = float(network.beds[parent]) + along * float(bed - network.beds[parent])
        np.minimum(height, floor + _HILLSIDE * distance, out=height)
        np.minimum(nearest, distance, out=nearest)
    return height, nearest


def fractal_noise(
    random: np.random.Generator, shape: Shape, coarsest: int, finest: int, persistence: float = 0.5
) -> Array:
    """Fractal value noise, from `coarsest` bumps across the map down to `finest`."""
    total, bumps, weight = np.zeros(shape, "f4"), coarsest, 1.0
    while bumps <= finest:
        lattice = random.standard_normal((min(bumps, shape[0]), min(bumps, shape[1])), "f4")
        total += weight * resized(lattice, shape)
        bumps, weight = round(bumps * 1.9), weight * persistence
    return total
