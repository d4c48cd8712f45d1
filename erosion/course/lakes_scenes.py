"""The lakes chapter's scenes. Most are moments from the reference's own loops, so that every case of a law turns up."""

from dataclasses import replace
from functools import cache

import numpy as np

from erosion.course.scenes import SHAPES, through
from erosion.course.task import Scene
from erosion.gpu.passes import Array, Pass, Shape
from erosion.models.drainage import laws as drainage
from erosion.models.drainage.network import downstream, slopes, upstream
from erosion.models.lakes import laws, schedule, supplied
from erosion.models.scheduling import Desk

QUOTED = {"melt_rate": 0.003, "spacing": 30.0, "soil_cut": 0.01, "rock_cut": 1e-4}
DROWNED = 1e30

_PAPER = np.array([[9, 9, 9, 9, 9, 9, 9], [0, 3, 5, 4, 1, 6, 9], [9, 8, 9, 7, 6, 2, 9], [9, 9, 9, 9, 9, 9, 9]])


def maze(side: int) -> Array:
    """One channel that winds through every other row, falling all the way to the west end of row 1."""
    height = np.full((side, side), 2.0 * side * side)
    fall = np.arange(side // 2 * side).reshape(-1, side)
    fall[1::2] = fall[1::2, ::-1].copy()
    height[1:-1:2, 1:-1] = fall[: (side - 1) // 2, 1:-1]
    for number, row in enumerate(range(2, side - 2, 2)):
        height[row, 1 if number % 2 else -2] = height[row - 1, 1 if number % 2 else -2] + 1
    height[1, 0] = 0
    return height


def land(name: str, height: Array, seed: int, outlet: Array | None = None) -> Scene:
    """Heights are in eighths, so two slopes are either equal or well apart."""
    outlet = height == height.min() if outlet is None else outlet
    values = QUOTED | {"hexes": 0, "seed": int(np.random.default_rng(seed).integers(2**32))}
    return Scene.of(name, {"height": np.round(8.0 * height) / 8, "outlet": outlet.astype("i4")}, values)


def _rough(random: np.random.Generator, name: str, shape: Shape) -> Scene:
    y, x = np.indices(shape)
    hills = 6 * np.sin(x / 3.1 + 6 * random.random()) * np.cos(y / 2.3 + 6 * random.random())
    height = hills + random.uniform(-4, 4, shape)
    outlet = random.random(shape) < 0.02
    outlet.flat[random.integers(outlet.size)] = True
    # Terraces are full of ties.
    return land(
        name, np.round(height / 3) if name in ("square", "middling") else height, int(random.integers(2**32)), outlet
    )


@cache
def terrains(seed: int) -> list[Scene]:
    random = np.random.default_rng(seed)
    shapes = SHAPES | {"long": (3, 261), "tall": (261, 3), "large": (37, 43)}
    level = land("level", np.zeros((6, 7)), seed, np.arange(42).reshape(6, 7) % 17 == 0)
    return [land("two hollows", _PAPER, 0), *(_rough(random, *each) for each in shapes.items()), level]


def mazes(seed: int, side: int) -> list[Scene]:
    """With pits in the channel, so that it has hollows to fill."""
    pitted = maze(side) - 12 * (np.random.default_rng(seed).random((side, side)) < 0.15)
    pitted[1, 0] = -20
    return [terrains(seed)[0], terrains(seed)[3], land("pitted maze", pitted, seed)]


def drowned(scene: Scene) -> Scene:
    return scene.changed({"level": np.full(scene.shape, DROWNED)})


def fillings(seed: int) -> list[Scene]:
    """Part of the way through, and then with any levels at all. Tiny heights show up an added epsilon."""
    random = np.random.default_rng(seed)
    made = [drowned(scene).after(*[drainage.fill] * 3) for scene in terrains(seed)[:3]]
    for scene in terrains(seed)[3:]:
        height = scene.fields["height"] * (1e-7 if scene.name == "middling" else 1.1)
        made.append(
            scene.changed({"height": height, "level": height + np.abs(height).max() * random.random(scene.shape)})
        )
    return made


def paths(seed: int) -> list[Scene]:
    random, made = np.random.default_rng(seed), []
    for scene in terrains(seed):
        highest = scene.fields["height"] + random.integers(-9, 9, scene.shape) * (scene.name != "two hollows")
        made.append(scene.changed({"label": scene.after(drainage.descent).fields["receiver"], "highest": highest}))
    return made


def rounds(seed: int) -> list[Scene]:
    """Just before the first round's turn, and the second's."""

    def gathered(desk: Desk) -> Desk:
        desk.run(drainage.find_donors)
        desk.run(drainage.rim)
        return upstream(desk, drainage.lowest_upstream)

    first = [through(scene, lambda desk: gathered(slopes(desk))) for scene in terrains(seed)]
    second = [scene.after(drainage.turn, drainage.relabel) for scene in first[3:5]]
    return first + [through(scene, lambda desk: gathered(downstream(desk))) for scene in second]


@cache
def networks(seed: int) -> list[Scene]:
    """Charted, with water in the hollows: some nearly empty, some seeping, and some stranded above the brim."""
    random, made = np.random.default_rng(seed), []
    for scene in terrains(seed):
        scene = through(scene, schedule.chart_hollows)
        shape, fields = scene.shape, scene.fields
        fullness = random.choice([0, 0.3, 0.85, 0.95, 1, 1.1], shape).flat[fields["exit"]]
        water = {
            "depth": fields["room"] * fullness + (random.random(shape) < 0.05) * random.random(shape),
            "shed": random.uniform(0, 0.3, (*shape, 2)) * (random.random((*shape, 1)) < 0.8),
            "waiting": np.full(shape, drainage.WAIT),
        }
        made.append(scene.changed(water))
    return made


def rivers(seed: int) -> list[Scene]:
    """Whole networks with amounts to gather, the last of them a maze."""
    random, made = np.random.default_rng(seed), []
    winding = land("maze", maze(35), seed).after(drainage.descent, drainage.find_donors)
    for scene in (*networks(seed), winding):
        shape, paper = scene.shape, scene is networks(seed)[0]
        total = np.ones((*shape, 4)) if paper else random.uniform(-0.3, 1, (*shape, 4)) * [1, 1e-4, 300, 1]
        spill = np.dstack([random.integers(0, 4, shape) * (random.random(shape) < 0.4), random.integers(-4, 4, shape)])
        given = {"total": total, "spill": spill / (1 if paper else 3.7), "link": np.full(shape, drainage.WAIT)}
        made.append(
            Scene.of(scene.name, {k: scene.fields[k] for k in ("receiver", "donors")} | given, scene.parameters)
        )
    return made


def caught(scenes: list[Scene], step: Pass) -> list[Scene]:
    """At the start, and after a few passes."""
    early = [scene.after(*[step] * passes) for scene in (scenes[0], scenes[3]) for passes in (0, 1, 2, 3)]
    return early + [scene.after(*[step] * (1 + number % 5)) for number, scene in enumerate(scenes[1:])]


def stocked(seed: int) -> list[Scene]:
    def summed(desk: Desk) -> Desk:
        desk.run(supplied.stock)
        return schedule.sum_over_lakes(desk)

    return [through(scene, summed) for scene in networks(seed)]


def lakes(seed: int) -> list[Scene]:
    """Each with a volume to hold and a guess at its drawdown: too low, too high, or so high that nothing is wet."""
    random, made = np.random.default_rng(seed), []
    for scene in stocked(seed):
        shape, capacity = scene.shape, scene.fields["total"][..., 0]
        volume = capacity * random.choice([0, 0.1, 0.45, 0.8, 1], shape)
        # Rooms are in eighths, and these are odd sixteenths, so no cell is on the point of drying.
        drawdown = (2 * random.integers(0, 12, shape) + 1) / 16 * (random.random(shape) < 0.8)
        scene = scene.changed({"volume": volume, "drawdown": drawdown}).after(laws.sound)
        made.append(through(scene, schedule.sum_over_lakes))
    # Water this shallow shows up an epsilon in a test for wetness.
    shallow = {name: made[3].fields[name] / 2**16 for name in ("room", "volume", "drawdown")}
    puddles = through(made[3].changed(shallow).after(laws.sound), schedule.sum_over_lakes)
    return [*made, replace(puddles, name="puddles")]


def _kinds(random: np.random.Generator, scene: Scene) -> Array:
    return np.select(
        [scene.fields["outlet"] != 0, random.random(scene.shape) < 0.15], [laws.OUTLET, laws.PLOT], laws.LAND
    )


def beds(seed: int) -> list[Scene]:
    """Streams that are gentle and fierce, on soil that is thick, thin and gone, over low rock and high."""
    random, made = np.random.default_rng(seed), []
    for scene in networks(seed):
        shape = scene.shape
        soil = random.uniform(0, 1, shape) ** 4 * (random.random(shape) < 0.8)
        rock = scene.fields["height"] - soil + (900 if scene.name == "square" else 0)
        fields = {
            "ground": np.dstack([rock, soil]),
            "flow": 30 * random.random(shape) ** 6,
            "kind": _kinds(random, scene),
            "room": scene.fields["room"] / (512 if scene.name == "middling" else 1),  # The shallowest is still a lake.
        }
        values = {
            "spacing": random.uniform(4, 12),
            "soil_cut": random.uniform(0.3, 1),
            "rock_cut": random.uniform(0.1, 0.3),
        }
        scene = scene.changed(fields | {"link": scene.fields["waiting"]}, **values).after(laws.cut)
        made.append(through(scene, lambda desk: upstream(desk, laws.overflow)))
    return made


def skies(seed: int) -> list[Scene]:
    """From valleys where it always rains to peaks where it always snows."""
    random, made = np.random.default_rng(seed), []
    for (name, shape), count in zip({"three days": (2, 3), **SHAPES}.items(), (3, 2, 5, 30, 28, 1, 3, 7), strict=True):

        def some(most: float, shape: Shape = shape) -> Array:
            return np.asarray(random.uniform(0, most, shape) * (random.random(shape) < 0.6))

        days = random.uniform([0, -3, 1e-4, 0], [0.03, 9, 4e-4, 0], (1, count, 4))
        fields = {
            "height": random.uniform(-300, 1200, shape), "snow": some(0.05), "days": days,
            "kind": random.choice(3, shape, p=[0.7, 0.15, 0.15]), "store": some(0.2),
            "depth": some(0.2) * random.choice([0, 1e-5, 1], shape, p=[0.4, 0.1, 0.5]),
            "sky": np.dstack([some(0.2), some(0.15), some(0.25), some(0.1)]), "ground": np.dstack([some(9), some(1)]),
        }  # fmt: skip
        made.append(Scene.of(name, fields, {"melt_rate": random.uniform(0.001, 0.006)}))
    return made
