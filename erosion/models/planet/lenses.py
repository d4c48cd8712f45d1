"""The ways to look at a planet."""

import colorsys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from erosion.models.display import Lens
from erosion.models.planet.koppen import CLASSES
from erosion.models.planet.life import BELTS, TERRAINS
from erosion.models.planet.plates import FAULTS

MONTHS = {"January": -1, "July": 1}
_SEA, _PAPER = "#dce7f0", "#f4efe2"
_HEAT = ("#2b1a6b", "#2f6fc0", "#a9d6e8", "#f4efe2", "#f5b45a", "#c7321f")
_SIGNED = ("#1b4a8c", "#6fb0cf", _PAPER, "#e8925c", "#8c1d18")
_RAIN = ("#b5773c", _PAPER, "#7cc07a", "#2a8ab0", "#1a2a7a")
_RELIEF = (
    "#0a1c47",
    "#12316b",
    "#1d5596",
    "#3f8fc0",
    "#7ab8d8",
    "#a9c79a",
    "#c0b070",
    "#9a7858",
    "#7a5a50",
    "#b0a8a8",
    "#ffffff",
)


def _zones() -> dict[str, str]:
    """Greener as it gets wetter, and paler as it gets colder."""
    colours = {}
    for warmth, (belt, names) in enumerate(BELTS.items()):
        for dryness, zone in enumerate(names.split(", ")):
            hue, light = max(165 - 24 * dryness, 20) / 360, min(80 - 10 * warmth + 7 * dryness, 88) / 100
            channels = colorsys.hls_to_rgb(hue, light, (9 * warmth + 14) / 100)
            colours[f"{belt} {zone}"] = "#" + bytes(round(255 * channel) for channel in channels).hex()
    return colours


def _classes(name: str, field: str, colours: dict[str, str]) -> Lens:
    """The first is -1."""
    return replace(Lens.of_classes(name, field, colours), low=-1, high=len(colours) - 2)


def lenses(reserves: Iterable[str]) -> tuple[Lens, ...]:
    measured = partial(Lens, coast="sea")
    seasonal = [
        lens
        for name, month in ((name, name.lower()) for name in MONTHS)
        for lens in (
            measured(f"temperature, {name}", f"temperature_{month}", _HEAT, -45, 35, measure="degrees C"),
            measured(f"rain, {name}", f"rain_{month}", _RAIN, 4, 400, logarithmic=True, measure="mm a month"),
            measured(f"pressure and wind, {name}", f"pressure_{month}", _SIGNED, -1, 1, arrows=f"wind_{month}"),
            measured(f"sea temperature, {name}", f"sea_temperature_{month}", _HEAT, -25, 30, measure="degrees C"),
            measured(
                f"maritime air, {name}", f"maritime_{month}", ("#b5773c", _PAPER, "#3c8fc4"), measure="as a share"
            ),
        )
    ]
    faults = dict(zip(FAULTS, (_PAPER, "#c7321f", "#2f6fc0", "#2f8f3c"), strict=True))
    ice = {"land": "#c9b283", "open sea": "#1d5596", "seasonal": "#a9c6de", "permanent": "#ffffff"}
    return (
        Lens("world", "picture"),
        _classes("Koppen", "koppen", {"sea": _SEA} | CLASSES),
        _classes("terrain", "terrain", {"sea": _SEA} | {name: colour for name, (_, colour) in TERRAINS.items()}),
        _classes("Holdridge", "holdridge", {"sea": _SEA} | _zones()),
        measured("height", "height", _RELIEF, -5, 5, unit=1000, measure="m"),
        measured("plates", "plate_tints"),
        replace(Lens.of_classes("faults", "fault", faults), coast="sea"),
        measured("currents", "anomaly", _SIGNED, -5, 5, arrows="current", measure="degrees C that they bring"),
        _classes("ice", "ice", ice),
        *sorted(seasonal, key=lambda lens: lens.name),
        measured("rain, a year", "rain", _RAIN, 50, 5000, logarithmic=True, measure="mm"),
        measured("evapotranspiration", "evapotranspiration", _HEAT, 0, 2000, measure="mm a year, at most"),
        *(measured(f"reserve, {name}", f"reserve_{name}", (_PAPER, "#7a2e12"), measure="density") for name in reserves),
    )
