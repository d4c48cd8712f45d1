"""The planet's fields by name, as arrays."""

from collections.abc import Callable

import numpy as np

from erosion.gpu.passes import Array
from erosion.models.planet.derived import Climate
from erosion.models.planet.hexes import DIRECTIONS
from erosion.models.planet.koppen import CLASSES
from erosion.models.planet.lenses import MONTHS
from erosion.models.planet.life import TERRAINS, ZONES
from erosion.models.planet.transport import flows
from erosion.models.planet.wind import TOP_SPEED

Reading = Callable[[Climate], Array]

_FAST_CURRENT = 0.3
"""Hexes a round."""


def _height(climate: Climate) -> Array:
    return climate.geography.height.read()


def _current(climate: Climate) -> Array:
    pace, zoom = climate.geography.currents, climate.geography.settings["zoom"]
    return np.asarray(
        np.tensordot(flows(pace.faces.read()), DIRECTIONS, (0, 0)) / (2 * pace.time * zoom * _FAST_CURRENT)
    )


def _seasonal(month: str, season: int) -> dict[str, Reading]:
    def blowing(climate: Climate) -> Array:
        winds = climate.geography.winds[season]
        return np.asarray(np.dstack([winds.east.read(), winds.north.read()]) / TOP_SPEED)

    return {
        f"temperature_{month}": lambda climate: climate.temperature[season].read(),
        f"rain_{month}": lambda climate: climate.rain[season].read(),
        f"pressure_{month}": lambda climate: climate.geography.winds[season].pressure.read(),
        f"wind_{month}": blowing,
        f"sea_temperature_{month}": lambda climate: climate.heat.read()[..., season + 1],
        f"maritime_{month}": lambda climate: (air := climate.air(season).read())[..., 1] / air[..., 0],
    }


def _monthly(name: str) -> Reading:
    return lambda climate: np.dstack([climate.months[f"{name}_{part}"].read() for part in "123"])


FIELDS: dict[str, Reading] = {
    "height": _height,
    "receiver": lambda climate: climate.geography.drainage["receiver"].read(),
    "area": lambda climate: climate.geography.drainage["area"].read(),
    "river": lambda climate: climate.rivers.read()[..., 0],
    "current": _current,
    "anomaly": lambda climate: (climate.heat.read() - climate.geography.balance.read())[..., 1],
    "ice": lambda climate: np.where(_height(climate) > 0, -1, climate.ice[-1].read() + climate.ice[1].read()),
    **{name: read for month, season in MONTHS.items() for name, read in _seasonal(month.lower(), season).items()},
    "monthly_temperature": _monthly("warmth"),
    "monthly_rain": _monthly("rain"),
    "rain": lambda climate: climate.life["year"].read()[..., 0],
    "evapotranspiration": lambda climate: climate.life["year"].read()[..., 1],
    "biotemperature": lambda climate: climate.life["year"].read()[..., 2],
    "koppen": lambda climate: climate.life["koppen"].read(),
    "terrain": lambda climate: climate.life["terrain"].read(),
    "holdridge": lambda climate: climate.life["holdridge"].read(),
    "koppen_names": lambda _: np.array(list(CLASSES)),
    "terrain_names": lambda _: np.array(list(TERRAINS)),
    "holdridge_names": lambda _: np.array(ZONES),
}
SAVED = (*FIELDS, "plate", "fault", "uplift")
FIELDS |= {"surface": lambda climate: np.maximum(_height(climate), 0), "sea": lambda climate: _height(climate) <= 0}
