"""Expected, yours and their difference as pictures, for the terminal and for HTML alike."""

from dataclasses import dataclass

import numpy as np

from erosion.checker.verdict import Comparison
from erosion.gpu.passes import Array

_VALUES = np.array([(27, 18, 64), (46, 96, 160), (70, 178, 150), (250, 240, 150)])
_ERRORS = np.array([(40, 110, 255), (150, 190, 255), (255, 170, 140), (235, 40, 30)])
_RIGHT, _BROKEN = (52, 56, 62), (255, 0, 255)
_SHADES = np.array(list(" .:-=+*#%@"))


@dataclass(frozen=True)
class Picture:
    title: str
    colours: Array
    """Bytes of red, green and blue."""
    letters: Array
    """The same in ASCII."""


def caption(comparison: Comparison) -> str:
    """A next_x is drawn as its change, which would be lost beside x itself."""
    what = (
        comparison.name if comparison.before is None else f"{comparison.name} - {comparison.name.removeprefix('next_')}"
    )
    return f"{what} on {comparison.scene}"


def pictures(comparison: Comparison) -> list[Picture]:
    base = 0 if comparison.before is None else comparison.before.astype("f8")
    with np.errstate(all="ignore"):
        expected, got = comparison.expected - base, comparison.got - base
        if expected.ndim == 3 and comparison.name != "colour":  # Channels of numbers: show the one most at fault.
            channel = np.nan_to_num(np.abs(got - expected), nan=np.inf).max((0, 1)).argmax()
            expected, got = expected[..., channel], got[..., channel]
        low, high = (0, 1) if expected.ndim == 3 else (expected.min(), expected.max())
        both = [(values - low) / ((high - low) or 1) for values in (expected, got)]
        return [_values("expected", both[0]), _values("yours", both[1]), _difference(got - expected, comparison.wrong)]


def _ramp(stops: Array, fraction: Array) -> Array:
    positions = np.linspace(0, 1, len(stops))
    return np.dstack([np.interp(fraction, positions, channel) for channel in stops.T])


def _values(title: str, fraction: Array) -> Picture:
    broken = ~np.isfinite(np.atleast_3d(fraction)).all(2)
    fraction = np.nan_to_num(fraction).clip(0, 1)
    colours = 255 * fraction[..., :3] if fraction.ndim == 3 else _ramp(_VALUES, fraction)
    letters = _SHADES[(np.atleast_3d(fraction)[..., :3].mean(2) * (len(_SHADES) - 1)).round().astype(int)]
    return Picture(title, np.where(broken[..., None], _BROKEN, colours).astype("u1"), np.where(broken, "?", letters))


def _difference(error: Array, wrong: Array) -> Picture:
    error = np.atleast_3d(error).sum(2)
    broken = ~np.isfinite(error)
    error = np.where(broken, 0, error)
    # Even the slightest wrong cell stands clear of the right ones.
    fraction = 0.5 + np.sign(error) * (1 / 6 + np.abs(error) / (np.abs(error).max() or 1) / 3)
    colours = np.select([broken[..., None], wrong[..., None]], [_BROKEN, _ramp(_ERRORS, fraction)], _RIGHT)
    return Picture("difference", colours.astype("u1"), np.select([broken, ~wrong, error > 0], ["?", ".", "+"], "-"))
