"""Totals and peaks, worked out where the field is."""

from typing import Annotated, NamedTuple

import numpy as np

from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import Real, Real4, gather

_BLOCK = 32


@gather("shaders/passes/fold.glsl", resize=lambda shape: (-(-shape[0] // _BLOCK), -(-shape[1] // _BLOCK)))
def fold(values: Real) -> Annotated[Real4, "folded"]:
    """For each block: its total, what float32 would lose of that total, and its peak."""
    rows, columns = (np.arange(0, size, _BLOCK) for size in values.shape)
    total, peak = (way.reduceat(way.reduceat(values, rows, 0), columns, 1) for way in (np.add, np.maximum))
    return np.dstack([total, np.zeros_like(total), peak, np.zeros_like(total)])


class Summary(NamedTuple):
    total: float
    peak: float

    @classmethod
    def of(cls, folded: Field) -> "Summary":
        blocks = folded.read()
        with np.errstate(invalid="ignore"):  # A run that has blown up has a total of NaN, which says so.
            return cls(float(blocks[..., :2].sum(dtype="f8")), float(blocks[..., 2].max()))


def summarise(engine: Engine, field: Field) -> Summary:
    return Summary.of(engine.run(fold, {"values": field}, {})["folded"])
