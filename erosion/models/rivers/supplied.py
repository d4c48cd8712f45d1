"""The rivers model's passes that are no task."""

from typing import Annotated

import numpy as np

from erosion.gpu.passes import Real, Real4, gather
from erosion.models.rivers.laws import NextSediment, NextWater


@gather("shaders/passes/drain.glsl")
def drain(
    water: Real, sediment: Real, outlet: Real, gone: Real4
) -> tuple[NextWater, NextSediment, Annotated[Real4, "next_gone"]]:
    """Empty the outlets. `gone` tallies water and sediment, then what rounding has taken from each tally."""
    nothing = np.zeros_like(water)
    leaving = np.dstack([water, sediment, nothing, nothing]) * outlet[..., None]
    return water * (1 - outlet), sediment * (1 - outlet), gone + leaving


@gather("shaders/passes/change.glsl")
def change(height: Real, start: Real) -> Annotated[Real, "change"]:
    return np.asarray(height - start)
