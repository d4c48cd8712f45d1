"""Flat meshes for the vertex shader to lift. A vertex is (x, y, foot), with x and y from 0 to 1."""

import numpy as np

from erosion.gpu.passes import Array, Shape
from erosion.terrain.gltf import triangles


def top(quads: Shape) -> tuple[Array, Array]:
    y, x = np.meshgrid(*(np.linspace(0, 1, count + 1) for count in quads), indexing="ij")
    return np.dstack([x, y, np.zeros_like(x)]).astype("f4"), triangles((quads[0] + 1, quads[1] + 1))


def sides(quads: Shape) -> tuple[Array, Array]:
    grid, _ = top(quads)
    rim = np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])
    return np.stack([rim, rim + np.array([0, 0, 1], "f4")]), triangles((2, len(rim)))
