"""Giving the hexes Earth's distribution of heights, in the order of their raw ones."""

from functools import cache
from typing import Annotated

import numpy as np

from erosion.gpu.passes import Array, Real, Whole, gather
from erosion.models.planet.hexes import area, bell
from erosion.models.scheduling import Desk

THRESHOLDS = 1024
_TABLE = 4096
_RAREST = 1e-4


def density(height: Array) -> Array:
    """Per cent of Earth's surface for each km of height, as the blog has it."""
    ocean = 55 * np.exp(-np.abs(height) / 0.15) + 15 * bell(height + 4.6, 1.5 * 2**0.5)
    return np.where(height >= 0, 55 * np.exp(-np.abs(height) / 0.65), ocean)


@cache
def _cumulative() -> tuple[Array, Array]:
    edges = np.linspace(-11, 9, 20_001)
    below = np.append(0, density((edges[1:] + edges[:-1]) / 2).cumsum())
    return below / below[-1], edges


def quantile(share: Array) -> Array:
    """The height that this share of the surface lies below."""
    return np.asarray(np.interp(np.clip(share, _RAREST, 1 - _RAREST), *_cumulative()))


@gather("solutions/06_planet/04_hypsometry/tally.glsl", resize=lambda shape: (shape[0], THRESHOLDS))
def tally(raw: Real, *, low: float, gap: float) -> Annotated[Whole, "counts"]:
    threshold = low + gap * np.arange(THRESHOLDS)
    return np.stack([np.searchsorted(row, threshold, "right") for row in np.sort(raw)])


@gather("shaders/planet/stack.glsl", resize=lambda shape: (1, shape[1]))
def stack(counts: Whole, *, columns: int) -> Annotated[Real, "shares"]:
    """A row nearer to a pole stands for less ground."""
    ground = area(counts.shape)
    return np.asarray((counts * ground).sum(0, keepdims=True) / ground.sum(0) / columns)


@gather("solutions/06_planet/04_hypsometry/remap.glsl")
def remap(raw: Real, shares: Real, table: Real, *, low: float, gap: float) -> Annotated[Real, "height"]:
    place = (raw - low) / gap
    rank = np.interp(place, np.arange(shares.size), shares[0])
    return np.asarray(np.interp(rank * (table.size - 1), np.arange(table.size), table[0]))


def earthlike(desk: Desk) -> Desk:
    """From `raw`, the `height`."""
    raw = desk["raw"].read()
    span = {"low": float(raw.min()), "gap": float(np.ptp(raw)) / (THRESHOLDS - 1) or 1.0}
    desk.run(tally, **span)
    desk.run(stack, columns=raw.shape[1])
    desk.run(remap, table=desk.engine.field(quantile(np.linspace(0, 1, _TABLE))[None]), **span)
    return desk
