"""The passes of the speed chapter. They are all the river step: only the way that data moves differs."""

from dataclasses import replace

from erosion.assets import asset
from erosion.gpu.passes import Array, Pass
from erosion.models.rivers.laws import step, still_water

STEPS_A_LAUNCH = 3


def several_steps(height: Array, water: Array, sediment: Array, **parameters: float) -> tuple[Array, Array, Array]:
    for _ in range(STEPS_A_LAUNCH):
        height, water, sediment = step(height, water, sediment, **parameters)
    return height, water, sediment


def _whole_step(name: str, folder: str) -> Pass:
    """still-water's interface, less the drop totals."""
    inputs = {image: kind for image, kind in still_water.inputs.items() if image != "drop"}
    shader = asset("solutions", "04_speed", folder, f"{name}.glsl")
    return replace(still_water, name=name, module=__name__, shader=shader, law=step, inputs=inputs)


fuse = _whole_step("fuse", "01_fuse")
tile = _whole_step("tile", "02_tile")
many_steps = replace(_whole_step("many_steps", "03_many-steps"), law=several_steps, tile=20)
