"""The planet chapter."""

import numpy as np

from erosion.course import planet_scenes as scenes
from erosion.course.task import Chapter, Conservation, Finale, Outputs, Property, Repetition, Scene, Task, Thrift
from erosion.gpu.passes import Array
from erosion.models.grids import ALONE
from erosion.models.planet import currents as ocean
from erosion.models.planet import hexes, nearest, sea
from erosion.models.planet import hypsometry as ranks
from erosion.models.planet import koppen as classes
from erosion.models.planet import mountains as ranges
from erosion.models.planet import rain as vapour
from erosion.models.planet import wind as air
from erosion.models.planet.hexes import HEXES
from erosion.models.planet.model import PlanetModel


def _unexplained(what: str, before: Array, after: Array) -> str:
    change = after.sum(dtype="f8") - before.sum(dtype="f8")
    if abs(change) <= 1e-5 * np.abs(before).sum():
        return ""
    return f"{abs(change):.4g} of {what} {'vanishes' if change < 0 else 'appears'} that is not booked"


def _rock_leaks(scene: Scene, got: Outputs) -> str:
    before = np.dstack([scene.fields["height"], scene.fields["load"]])
    return _unexplained(
        "rock", before, np.dstack([got["next_height"], got["next_load"], got["amounts"] * [-1, 1, 1, 0]])
    )


def _heat_leaks(scene: Scene, got: Outputs) -> str:
    return _unexplained("heat", scene.fields["heat"] * [1, 1, 1, -1], got["next_heat"] * [1, 1, 1, -1])


def _vapour_leaks(scene: Scene, got: Outputs) -> str:
    return _unexplained("vapour", scene.fields["vapour"] * [1, 1, -1, 0], got["next_vapour"] * [1, 1, -1, 0])


# This hex's own value cancels out of the law, but not out of its rounding. And directions may come from sin and cos.
hex_gradient = Task("hex-gradient", scenes.fields, (hexes.hex_gradient,), grid=HEXES, slack=4e-6)
blur = Task("blur", scenes.lines, (hexes.blur,), conserved=(Conservation("the total", ("values",)),), grid=HEXES)
nearest_fault = Task(
    "nearest-fault",
    scenes.rumours,
    (nearest.nearest_fault,),
    grid=HEXES,
    repetition=Repetition(
        "reaches every hex",
        nearest.flood,
        scenes.lone_faults,
        budget=lambda scene: len(nearest.strides(scene.shape)),
        oracle=lambda scene: {"nearest": np.full(scene.shape, scene.fields["nearest"].max())},
    ),
)
hypsometry = Task("hypsometry", scenes.heights, (ranks.tally, ranks.remap), grid=ALONE)
mountains = Task(
    "mountains",
    scenes.ranges,
    (ranges.wear, ranges.settle),
    slack=2e-7,  # The surf's limit is a difference of two heights, which may cancel.
    grid=HEXES,
    properties=(Property("rock is conserved", ranges.settle, _rock_leaks),),
)
currents = Task(
    "currents",
    scenes.posts,
    (ocean.currents,),
    grid=ALONE,
    slack=2e-6,
    thrift=Thrift(100, "Load only the 7x7 posts around this hex's own.", "hex"),
)
sea_heat = Task(
    "sea-heat",
    scenes.flows,
    (sea.sea_heat,),
    grid=HEXES,
    properties=(Property("heat is conserved", sea.sea_heat, _heat_leaks),),
)
wind = Task("wind", scenes.pressures, (air.wind,), grid=ALONE, slack=5e-5, defaults={"zoom": 1.0})
rain = Task(
    "rain",
    scenes.flows,
    (vapour.rain,),
    grid=HEXES,
    properties=(Property("vapour is conserved", vapour.rain, _vapour_leaks),),
)
_EARLIER = hex_gradient, blur, nearest_fault, hypsometry, mountains, currents, sea_heat, wind, rain
koppen = Task(
    "koppen",
    scenes.climates,
    (classes.koppen,),
    grid=ALONE,
    finale=Finale(PlanetModel, {}, _EARLIER, (45, 90), 5, "picture"),
)

CHAPTER = Chapter("planet", (*_EARLIER, koppen))
