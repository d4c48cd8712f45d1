"""A model's adjustable numbers, and the check on what users set them to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from erosion.errors import InputError, unknown
from erosion.terrain.ground import finite_number


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    meaning: str
    low: float
    high: float
    slider: float = 0
    """Where the viewer's slider ends. It may be past `high`, to show what goes wrong there.

    A parameter that is used only to make the world has none.
    """
    beyond: str = ""
    """Why `high` is the limit."""
    whole: bool = False


def resolve(parameters: Sequence[Parameter], settings: Mapping[str, object], daring: bool = False) -> dict[str, float]:
    """Defaults overlaid with `settings`. Only the viewer is `daring`: it goes as far as its sliders do."""
    by_name = {parameter.name: parameter for parameter in parameters}
    values = {parameter.name: parameter.default for parameter in parameters}
    for name, setting in settings.items():
        if name not in by_name:
            raise unknown("parameter", name, by_name)
        parameter, value = by_name[name], finite_number(setting, name)
        high = max(parameter.high, parameter.slider) if daring else parameter.high
        if not parameter.low <= value <= high:
            why = f" {parameter.beyond}" if value > high and parameter.beyond else ""
            raise InputError(f"{name} is {value:g}.{why} Choose a value from {parameter.low:g} to {high:g}.")
        if parameter.whole and not value.is_integer():
            raise InputError(f"{name} is {value:g}. Give a whole number.")
        values[name] = value
    return values
