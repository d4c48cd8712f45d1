"""How far the sea's influence is blown inland, and the air temperature that results."""

from typing import Annotated

import numpy as np

from erosion.gpu.passes import Real, Real4, gather
from erosion.models.planet import blog as blogs
from erosion.models.planet.hexes import Values, bell, latitude, summer
from erosion.models.planet.transport import moved

RELAX_AT_SEA, RELAX_ON_LAND = 0.15, 0.025
LAPSE, MOIST_LAPSE = 6.38, 4.8
"""Degrees a km. Saturated air, as at the equator, cools more slowly."""


@gather("shaders/planet/sources.glsl")
def sources(heat: Real4, balance: Real4, height: Real, *, season: int) -> Annotated[Real4, "source"]:
    """What the air tends to here: 1 of itself, 1 of maritime air at sea, and the warmth that currents have brought."""
    return np.dstack([np.ones_like(height), height <= 0, (heat - balance)[..., season + 1], np.zeros_like(height)])


@gather("shaders/planet/breeze.glsl")
def breeze(air: Real4, faces: Real4, source: Real4, *, mixing: float, time: float) -> Annotated[Real4, "next_air"]:
    """The air itself is carried too. Dividing by it cancels the pile-up where winds converge."""
    carried = moved(air, faces, mixing)
    return np.asarray(carried + time * np.where(faces[..., 3:] > 0, RELAX_AT_SEA, RELAX_ON_LAND) * (source - carried))


@gather("shaders/planet/warmth.glsl")
def warmth(air: Real4, icy: Real, *, season: int, blog: int) -> Values:
    """At sea level."""
    north = latitude(icy.shape)
    maritime, anomaly, warm, polar = (
        air[..., 1] / air[..., 0],
        air[..., 2] / air[..., 0],
        summer(north, season),
        np.abs(north) / 90,
    )
    if blog:
        category = np.select([maritime < 0.2, maritime < 0.45, anomaly > 1, anomaly < -1], [4, 3, 1, 2], 0)
        return blogs.air_temperature(north, warm, category)
    coastal = 28 - (32 * warm + 55 * (1 - warm)) * polar**2
    inland = warm * (32 - 42 * ((np.abs(north) - 23) / 67) ** 2) + (1 - warm) * (28 - 88 * polar**1.7)
    return np.asarray(inland + (coastal - inland) * maritime**2 * (1 - icy / 2) + anomaly)


@gather("shaders/planet/chill.glsl")
def chill(values: Real, height: Real) -> Annotated[Real, "temperature"]:
    lapse = LAPSE + (MOIST_LAPSE - LAPSE) * bell(latitude(height.shape), 15)
    return np.asarray(values - lapse * np.maximum(height, 0))
