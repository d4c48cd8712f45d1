"""Thornthwaite's evapotranspiration, Holdridge's life zones, and the terrain in plain words."""

from typing import Annotated

import numpy as np

from erosion.gpu.passes import Array, Real, Real4, Whole, gather
from erosion.models.planet.hexes import latitude
from erosion.models.planet.koppen import CLASSES

_DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
BELT_LIMITS = (1.5, 3, 6, 12, 18, 24)
RATIO_LIMITS = (0.25, 0.5, 1, 2, 4, 8, 16)
_FORESTS = "rain forest, wet forest, moist forest, "
BELTS = {
    "polar": "desert",
    "subpolar": "rain tundra, wet tundra, moist tundra, dry tundra",
    "boreal": _FORESTS + "dry scrub, desert",
    "cool temperate": _FORESTS + "steppe, desert scrub, desert",
    "warm temperate": _FORESTS + "dry forest, thorn steppe, desert scrub, desert",
    "subtropical": _FORESTS + "dry forest, thorn woodland, desert scrub, desert",
    "tropical": _FORESTS + "dry forest, very dry forest, thorn woodland, desert scrub, desert",
}
"""Each belt's zones, from the wettest. Its last takes in all that is drier. This simplifies Holdridge's hexagons."""
ZONES = [f"{belt} {zone}" for belt, zones in BELTS.items() for zone in zones.split(", ")]
ZONE_TABLE = np.array(
    [
        ZONES.index(f"{belt} {zones[min(dryness, len(zones) - 1)]}")
        for belt, zones in ((belt, names.split(", ")) for belt, names in BELTS.items())
        for dryness in range(len(RATIO_LIMITS) + 1)
    ]
)

TERRAINS = {
    "rainforest": ("Af", "#14602a"),
    "monsoon forest": ("Am", "#2f7d32"),
    "savanna": ("Aw", "#a9b545"),
    "hot desert": ("BWh", "#f0d49a"),
    "cold desert": ("BWk", "#d3bfa0"),
    "thorn scrub": ("BSh", "#d2b25e"),
    "steppe": ("BSk", "#bdbb7a"),
    "dry woodland": ("Csa Csb Dsa Dsb", "#8e9a48"),
    "subtropical forest": ("Cwa Cfa", "#4c9a3c"),
    "broadleaf forest": ("Cwb Cfb Dwa Dfa", "#62a856"),
    "mixed forest": ("Dwb Dfb", "#4d8c5e"),
    "moorland": ("Csc Cwc Cfc", "#8a8a68"),
    "taiga": ("Dsc Dsd Dwc Dwd Dfc Dfd", "#2f6452"),
    "tundra": ("ET", "#a5a896"),
    "ice cap": ("EF", "#ffffff"),
}
"""The Koppen classes that each name covers, and its colour."""
TERRAIN_TABLE = np.array(
    [[name in classes.split() for classes, _ in TERRAINS.values()].index(True) for name in CLASSES]
)


def thornthwaite(warmth: Array, north: Array) -> Array:
    """The mm that could evaporate in each month, which are on the last axis."""
    warm = np.maximum(warmth, 0)
    index = ((warm / 5) ** 1.514).sum(-1, keepdims=True)
    power = 6.75e-7 * index**3 - 7.71e-5 * index**2 + 0.01792 * index + 0.49239
    declination = 0.409 * np.sin(2 * np.pi * (30.4 * np.arange(12) + 15) / 365 - 1.39)
    daylight = 24 / np.pi * np.arccos(np.clip(-np.tan(np.radians(north))[..., None] * np.tan(declination), -1, 1))
    return np.asarray(16 * daylight / 12 * _DAYS / 30 * (10 * warm / np.maximum(index, 1e-6)) ** power)


@gather("shaders/planet/holdridge.glsl")
def holdridge(
    warmth_1: Real4, warmth_2: Real4, warmth_3: Real4, rain_1: Real4, rain_2: Real4, rain_3: Real4
) -> tuple[Annotated[Real4, "year"], Annotated[Whole, "bin"]]:
    """`year` is the rain, the potential evapotranspiration, the biotemperature and Holdridge's ratio of dryness."""
    warmth, annual = np.dstack([warmth_1, warmth_2, warmth_3]), (rain_1 + rain_2 + rain_3).sum(2)
    living = np.clip(warmth, 0, 30).mean(2)
    ratio = 58.93 * living / np.maximum(annual, 1)
    thirst = thornthwaite(warmth, latitude(annual.shape)).sum(2)
    place = np.digitize(living, BELT_LIMITS) * (len(RATIO_LIMITS) + 1) + np.digitize(ratio, RATIO_LIMITS)
    return np.dstack([annual, thirst, living, ratio]), place


@gather("shaders/planet/name.glsl")
def name(number: Whole, height: Real, table: Whole) -> Annotated[Whole, "named"]:
    """Looks each hex of land up in a row of texels. The sea is -1."""
    return np.where(height > 0, table[0].take(number, mode="clip"), -1)


@gather("shaders/planet/runoff.glsl")
def runoff(year: Real4) -> Annotated[Real4, "total"]:
    """The metres a year that do not evaporate, by Turc and Pike's curve."""
    rain, thirst = year[..., 0], year[..., 1]
    return np.asarray((rain * (1 - thirst / np.maximum(np.hypot(rain, thirst), 1)) / 1000)[..., None] * [1, 0, 0, 0])
