"""The speed chapter."""

from functools import partial

import numpy as np

from erosion.course import rivers
from erosion.course.task import Chapter, Race, Scene, Task, Thrift
from erosion.gpu.passes import Pass
from erosion.models import speed

_SHORTEST = 6
"""No side is shorter than the widest halo, so wrapping once is always enough."""


def scenes(seed: int, steps: int) -> list[Scene]:
    """The rivers chapter's, with the smallest repeated to make them large enough."""
    made = []
    for scene in rivers.scenes(seed):
        repeats = [-(-_SHORTEST // side) for side in scene.shape]
        fields = {name: np.tile(values[:530, :530], repeats) for name, values in scene.fields.items()}
        made.append(Scene(scene.name, fields, scene.parameters, steps))
    return made


def _task(name: str, step: Pass, race: Race, most_loads: float = 0) -> Task:
    conserved = rivers.WATER, rivers.ROCK
    advice = "Load each cell of the tile and its halo once, and take it from shared memory after that."
    return Task(
        name,
        partial(scenes, steps=race.steps),
        (step,),
        conserved=conserved,
        defaults=rivers.QUOTED,
        race=race,
        thrift=Thrift(most_loads, advice) if most_loads else None,
    )


fuse = _task("fuse", speed.fuse, Race(previous=(rivers.drop_total, rivers.still_water)))
tile = _task("tile", speed.tile, Race(previous=(fuse,)), most_loads=8)
many_steps = _task("many-steps", speed.many_steps, Race(previous=(tile,), steps=speed.STEPS_A_LAUNCH), most_loads=2.9)

CHAPTER = Chapter("speed", (fuse, tile, many_steps))
