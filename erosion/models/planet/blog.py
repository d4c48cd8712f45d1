"""The blog's own curves, which `preset=blog` uses in place of ours. shaders/planet/blog.glsl is the twin."""

import numpy as np

from erosion.gpu.passes import Array
from erosion.models.planet.hexes import bell

_WINTER = np.array([(42.5, 2), (42.5, 2), (42.5, 1.5), (63, 2), (63, 2)])
_SUMMER = np.array([(20, 2), (20, 4), (20, 1), (56.5, 2), (20, 2)])
"""(a, p) in 25 - a x^p, for the categories normal, hot, cold, cont and cont+."""


def sea_temperature(north: Array, summer: Array) -> Array:
    """The blog's never rises above freezing, so we add 27."""
    polar = np.abs(north) / 90
    return np.asarray(27 - summer * 50 * polar**4 - (1 - summer) * 57 * polar**2)


def air_temperature(north: Array, summer: Array, category: Array) -> Array:
    warm, cold = (table[category, 0] * (np.abs(north) / 90) ** table[category, 1] for table in (_SUMMER, _WINTER))
    return np.asarray(25 - summer * warm - (1 - summer) * cold)


def rain_bands(north: Array, season: int) -> Array:
    """As a share of 127 mm a month. The blog's northern band is at 45 times the shift, which we read as 45 plus it."""
    shifted = north - 15 * season
    return np.asarray(
        (bell(shifted, 19.5) + (bell(shifted - 45, 19.5) + bell(shifted + 45, 19.5)) / 2) * (1 - (north / 90) ** 2)
    )
