"""What the chapters' scenes share."""

from collections.abc import Callable

from erosion.course.task import Scene
from erosion.gpu.engine import NumpyEngine
from erosion.gpu.passes import Shape, format_of
from erosion.models.scheduling import Desk

SHAPES: dict[str, Shape] = {
    "rough": (5, 7),
    "one cell": (1, 1),
    "middling": (18, 23),
    "square": (35, 35),
    "long": (3, 531),
    "tall": (531, 3),
    "large": (67, 71),
}
"""Odd, thin and larger than a workgroup. Powers of two hide mistakes, and llvmpipe compiles a shader again for them."""


def through(scene: Scene, loop: Callable[[Desk], Desk]) -> Scene:
    """With all that a loop of reference passes leaves."""
    engine = NumpyEngine()
    fields = {name: engine.field(values, format_of(values)) for name, values in scene.fields.items()}
    return scene.changed({name: field.read() for name, field in loop(Desk(engine, fields, scene.parameters)).items()})
