"""Undoing the terraces of heights stored in coarse steps, such as an 8-bit picture's.

On a terrace water stands, and at its lip it cuts, so erosion would trace the contour lines.
"""

import numpy as np

from erosion.gpu.passes import Array, shape_of
from erosion.terrain.resample import fitted, resized

_LEAST_LEVELS = 16
_LEVEL_SHARE = 0.3


def smoothed(heights: Array) -> Array:
    """A smooth surface that rounds to the same steps, or `heights` themselves if they have none. NaN stays."""
    rows = heights[:: max(1, len(heights) // 256)]
    columns = heights[:, :: max(1, heights.shape[1] // 256)]
    rises = np.abs(np.concatenate([np.diff(rows, axis=1).ravel(), np.diff(columns, axis=0).ravel()]))
    rises = rises[~np.isnan(rises)]
    if not rises.any() or (rises == 0).mean() < _LEVEL_SHARE:
        return heights
    low = np.nanmin(heights)
    quantum = rises[rises > 0].min()
    steps = rises / quantum
    if np.nanmax(heights) - low < _LEAST_LEVELS * quantum or np.abs(steps - steps.round()).max() > 0.02:
        return heights

    levels = ((heights - low) / quantum).astype("f4")
    present = ~np.isnan(levels)
    smooth, tread = levels, min(1 / steps.mean(), 64)
    for blur in 2.5 * tread, 1.6 * tread, tread, max(tread / 2, 1.5):
        coarse = fitted(shape_of(heights), max(2, round(max(heights.shape) / blur)))
        total, weight = (
            resized(resized(values, coarse), shape_of(levels)) for values in (np.nan_to_num(smooth), present)
        )
        smooth = np.clip(total / np.maximum(weight, 1e-3), levels - 0.5, levels + 0.5)
    return np.asarray(low + quantum * smooth.astype("f8"))
