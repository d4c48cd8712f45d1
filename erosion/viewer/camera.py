"""An orbit camera, and a flat map's pan and zoom. The map lies in x (east) and y (south), with z up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from erosion.gpu.passes import Array

BASE = -0.035
"""The bottom of the block of land."""

_DISTANCE = 1.5
_NEAR, _FAR = 0.02, 30.0


@dataclass(frozen=True)
class Camera:
    flat: bool = False
    turn: float = 0.3
    """Radians east of looking from the south."""
    tilt: float = 0.66
    zoom: float = 1.0
    centre: tuple[float, float] = (0.0, 0.0)

    def orbited(self, right: float, down: float) -> "Camera":
        """Drags are in view heights."""
        return replace(self, turn=self.turn - 3 * right, tilt=min(max(self.tilt + 2 * down, 0.08), 1.5))

    def panned(self, right: float, down: float) -> "Camera":
        turn = 0 if self.flat else self.turn
        x = self.centre[0] - (right * math.cos(turn) + down * math.sin(turn)) / self.zoom
        y = self.centre[1] - (down * math.cos(turn) - right * math.sin(turn)) / self.zoom
        return replace(self, centre=(min(max(x, -0.5), 0.5), min(max(y, -0.5), 0.5)))

    def zoomed(self, clicks: float) -> "Camera":
        return replace(self, zoom=min(max(self.zoom * 1.15**clicks, 0.4), 200 if self.flat else 8))

    def placed(self, aspect: float, extent: tuple[float, float], peak: float) -> tuple[Array, Array]:
        """The matrix from the map to clip space, and the eye. At zoom 1 the whole map is in view."""
        if self.flat:
            x, y = self.centre
            scale = 2 * self.zoom / max(extent[1], extent[0] / aspect)
            matrix = np.diag([scale / aspect, -scale, -0.5, 1.0])
            matrix[:2, 3] = -x * scale / aspect, y * scale
            return matrix, np.array([x, y, 100.0])
        # Frame the block as the starting camera sees it. The same framing then holds however it is turned.
        corners = [(x * extent[0], y * extent[1], z, 1) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (BASE, peak)]
        seen = np.array(corners) @ Camera()._perspective(aspect, extent)[0].T
        seen = seen[:, :2] / seen[:, 3:]
        scale = 1.94 / np.ptp(seen, axis=0).max()
        framing = np.diag([scale, scale, 1, 1])
        framing[:2, 3] = -scale * (seen.min(0) + seen.max(0)) / 2
        matrix, eye = self._perspective(aspect, extent)
        return framing @ matrix, eye

    def _perspective(self, aspect: float, extent: tuple[float, float]) -> tuple[Array, Array]:
        level = math.cos(self.tilt)
        back = np.array([math.sin(self.turn) * level, math.cos(self.turn) * level, math.sin(self.tilt)])
        right = np.array([math.cos(self.turn), -math.sin(self.turn), 0])
        eye = np.array([*self.centre, 0.03]) + back * _DISTANCE * math.hypot(*extent) / self.zoom
        view = np.eye(4)
        view[:3, :3] = right, np.cross(right, back), back
        view[:3, 3] = -view[:3, :3] @ eye
        depth = [0, 0, (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR)]
        return np.array([[1 / aspect, 0, 0, 0], [0, 1, 0, 0], depth, [0, 0, -1, 0]]) @ view, eye
