"""The memory chapter."""

import json
from collections import Counter
from itertools import zip_longest

import numpy as np

from erosion.course.scenes import SHAPES
from erosion.course.task import Chapter, Finale, Outputs, Played, Property, Repetition, Scene, Task, Thrift
from erosion.gpu.engine import NumpyEngine
from erosion.gpu.passes import Array, Shape
from erosion.models.grids import ALONE, WALLED, numbered
from erosion.models.memory import laws, story
from erosion.models.memory.laws import ROCK, SOIL, STAY, WATER
from erosion.models.memory.model import MemoryModel
from erosion.models.recipe import Recipe

_TICKS = 120


def _crowd(random: np.random.Generator, name: str, shape: Shape, full: float, wet: float = 0.15) -> Scene:
    land = random.choice([SOIL, WATER, ROCK], shape, p=[0.85 - wet, wet, 0.15])
    # Large ids are too close together for a float to tell apart.
    ids = random.permutation(numbered(shape).ravel()).reshape(shape) + (2**30 if name == "square" else 1)
    who = np.where((land != WATER) & (random.random(shape) < full), ids * random.choice([1, 1, 1, 1, -1], shape), 0)
    keys = dict(zip(("seed", "stream", "tick", "roll"), random.integers(0, 2**32, 4).tolist(), strict=True))
    return Scene.of(name, {"who": who, "land": land}, keys).after(laws.dice)


def crowds(seed: int) -> list[Scene]:
    random = np.random.default_rng(seed)
    who = np.array([[0, 7, 0, 0, 1], [5, 0, 3, 4, 0], [0, -2, 0, 8, 0]])
    land = np.array([[SOIL, SOIL, ROCK, SOIL, SOIL], [SOIL, SOIL, SOIL, SOIL, SOIL], [SOIL, SOIL, SOIL, SOIL, WATER]])
    wish = np.array([[STAY, 2, STAY, STAY, 0], [0, STAY, 1, 1, STAY], [STAY, STAY, STAY, 0, STAY]])
    keys = {"seed": 1, "stream": 3, "tick": 2, "roll": 5}
    return [
        Scene.of("crossroads", {"who": who, "land": land, "wish": wish}, keys),
        *(_crowd(random, name, shape, 0.55) for name, shape in SHAPES.items()),
        _crowd(random, "nobody about", (6, 5), 0),
        _crowd(random, "no water", (7, 9), 0.3, wet=0),
    ]


def _astray(scene: Scene, got: Outputs) -> str:
    before, after = (Counter(who[who != 0].tolist()) for who in (scene.fields["who"], got["next_who"]))
    for number in after - before:
        return f"{number} is in {after[number]} cells" if number in before else f"{number} appears from nowhere"
    for number in before - after:
        return f"{'walker' if number > 0 else 'shrub'} {abs(number)} is lost"
    for y, x in np.argwhere((got["next_who"] != 0) & (scene.fields["land"] == WATER))[:1]:
        return f"{got['next_who'][y, x]} is in the water at ({x}, {y})"
    return ""


def tallies(seed: int) -> list[Scene]:
    random = np.random.default_rng(seed)
    made = [Scene.of("one to ten", {"counts": numbered((2, 5)) + 1}, {"stride": 2})]
    for name, shape in SHAPES.items():
        counts = random.integers(-9, 2**29 if name == "square" else 100, shape)
        made += [
            Scene.of(name, {"counts": counts}, {"stride": s})
            for s in (1, 2 ** (counts.size.bit_length() - 2 + (counts.size < 3)), 8)
        ]
    return made


def _counted(scene: Scene, flags: Array) -> Scene:
    return scene.changed({"counts": flags.cumsum().reshape(flags.shape)})


def shores(seed: int) -> list[Scene]:
    made = [_counted(scene, scene.after(laws.shore).fields["counts"]) for scene in crowds(seed)]
    # The first and the last cell are the ones that a search is likeliest to miss.
    pond = Scene.of("moat", {"land": np.array([[SOIL, WATER, SOIL]] * 3).T, "who": np.zeros((3, 3), "i4")})
    moat = _counted(pond, pond.fields["land"] == SOIL)
    return [*made, *(moat.changed(roll=roll) for roll in (6, 11))]


def lists(seed: int) -> list[Scene]:
    made = []
    for scene in crowds(seed):
        who = scene.fields["who"]
        moved = laws.departures.law(who, scene.after(laws.wander).fields["who"])
        rows = 19 if scene.name == "square" else 1 + int(moved.sum()) // 19
        slots = numbered((rows, 19) if who.size > 15 else (1, 3))
        made.append(_counted(scene, moved).changed({"slots": slots}))
    ends = {"who": numbered((2, 3)) + 1, "wish": numbered((2, 3)) % 4, "slots": numbered((3, 2))}
    return [*made, _counted(Scene.of("everyone moves", ends), np.ones((2, 3), "i4"))]


def _other_log(played: Played, recipe: Recipe) -> str:
    model = recipe.model(NumpyEngine())
    expected = model.happenings()
    for _ in range(_TICKS):
        model.step()
        expected += model.happenings()
    for ours, yours in zip_longest(expected, played.events):
        if ours != yours:
            return f"Your log has {json.dumps(yours)} where the reference has {json.dumps(ours)}."
    return ""


def _other_map(played: Played, recipe: Recipe) -> str:
    try:
        same = story.sketch(*story.rebuilt(recipe.shape, played.events)) == played.sketch
    except IndexError:
        same = False
    return "" if same else "Playing your log back does not give the map that your run ended with."


dice = Task("dice", crowds, (laws.dice,), grid=ALONE)
wander = Task(
    "wander",
    crowds,
    (laws.wander,),
    grid=WALLED,
    properties=(Property("nobody is lost, doubled or drowned", laws.wander, _astray),),
)
scan = Task(
    "scan",
    tallies,
    (laws.scan,),
    grid=ALONE,
    repetition=Repetition(
        "makes every running total",
        laws.count_up,
        lambda seed: [tallies(seed)[0], tallies(seed)[-1]],
        budget=lambda scene: (scene.fields["counts"].size - 1).bit_length(),
        oracle=lambda scene: {"counts": scene.fields["counts"].cumsum().reshape(scene.shape)},
    ),
)
seep = Task("seep", shores, (laws.shore, laws.seep), grid=WALLED)
events = Task(
    "events",
    lists,
    (laws.events,),
    grid=ALONE,
    thrift=Thrift(40, "Halve the range of cells on each turn, in place of trying them one by one.", "slot"),
    finale=Finale(
        MemoryModel,
        {},
        (dice, wander, scan, seep),
        (14, 26),
        4,
        "picture",
        steps=_TICKS,
        properties={"writes the reference's log": _other_log, "its log rebuilds its map": _other_map},
    ),
)

CHAPTER = Chapter("memory", (dice, wander, scan, seep, events))
