"""The spring chapter."""

import numpy as np

from erosion.course.scenes import SHAPES
from erosion.course.task import Chapter, Conservation, Finale, Outputs, Played, Property, Repetition, Scene, Task
from erosion.gpu.passes import Array, Shape
from erosion.models.grids import ALONE, WALLED
from erosion.models.recipe import Recipe
from erosion.models.spring import laws
from erosion.models.spring.laws import POND, ROCK, SOIL
from erosion.models.spring.model import SpringModel

QUOTED = {"soak": 0.05, "capacity": 1.0, "sun": 0.02}
PUBLISHED = {
    10: (1.69, 4.02, 2.29), 30: (2.79, 12.62, 8.58), 60: (6.06, 16.52, 25.42), 200: (19.24, 17.98, 122.78),
    600: (35.66, 21.02, 423.32), 1200: (35.93, 21.98, 902.09),
}  # fmt: skip
"""Film, soil and gone, by tick."""


def _scene(
    name: str, ground: Array, film: Array, soil: Array, kind: Array, ties: bool = False, **values: float
) -> Scene:
    water = {"film": film * (kind != ROCK), "soil": soil * (kind == SOIL)}
    scene = Scene.of(name, {"ground": ground, **water, "kind": kind}, QUOTED | values, ties)
    return scene.after(laws.spill)


def _random(random: np.random.Generator, name: str, shape: Shape, size: float) -> Scene:
    """Some cells are dry, some soil is over its capacity, and the sun empties some cells and not others."""
    film, soil = (size * random.uniform(0, 1.3, shape) ** 3 * (random.random(shape) > 0.2) for _ in range(2))
    kind = random.choice([SOIL, POND, ROCK], shape, p=[0.6, 0.2, 0.2])
    values = {"soak": random.uniform(0.2, 0.4), "capacity": random.uniform(0.6, 0.9), "sun": random.uniform(0.3, 0.6)}
    ground = size * random.uniform(-1, 1, shape)
    return _scene(name, ground, film, soil, kind, False, **{key: size * value for key, value in values.items()})


def scenes(seed: int) -> list[Scene]:
    random = np.random.default_rng(seed)
    steps, level = np.array([[4.0, 4, 4, 4, 4], [2, 3, 2, 0, 0], [4, 4, 4, 0, 0]]), (9, 11)
    film = np.array([[0, 0, 0, 0, 0], [0, 1.5, 0.03, 1.0, 0.25], [0, 0.01, 0, 0.5, 0.5]])
    soil = np.array([[0, 0.01, 0.5, 0, 0], [1, 0.98, 0.2, 0, 0], [0, 0.5, 1.25, 0, 0]])
    kind = np.array([[ROCK, SOIL, SOIL, SOIL, ROCK], [SOIL, SOIL, SOIL, POND, POND], [SOIL, SOIL, SOIL, POND, POND]])
    terraces = [random.integers(0, 3, level) / 4 for _ in range(3)]
    sizes = {"middling": 1e-4, "square": 200.0}
    return [
        _scene("steps and a pond", steps, film, soil, kind, ties=True),
        _scene("terraces", terraces[0], terraces[1], terraces[2], random.integers(0, 3, level), ties=True),
        *(_random(random, name, shape, sizes.get(name, 1.0)) for name, shape in SHAPES.items()),
    ]


def _overdrawn(scene: Scene, got: Outputs) -> str:
    film, given = scene.fields["film"], got["gifts"].sum(2, dtype="f8")
    for y, x in np.argwhere(given > 1.0001 * film)[:1]:
        return f"cell ({x}, {y}) gives away {given[y, x]:.4g} and holds only {film[y, x]:.4g}"
    return ""


def _leaks(scene: Scene, got: Outputs) -> str:
    walls = np.moveaxis(WALLED.around(scene.fields["kind"], ROCK) == ROCK, 0, 2)
    for y, x, way in np.argwhere(walls & (got["gifts"] > 0))[:1]:
        return f"cell ({x}, {y}) gives {got['gifts'][y, x, way]:.4g} to the wall on its {list(WALLED.steps)[way]} side"
    return ""


def sums(seed: int) -> list[Scene]:
    random = np.random.default_rng(seed)
    counting = np.arange(1.0, 16).reshape(3, 5, 1) * [1, 10, 0, -1]
    shapes = {**SHAPES, "even": (6, 10), "one row": (1, 9), "one column": (9, 1)}
    drawn = {name: random.uniform(-0.2, 1, (*shape, 4)) * [1, 1e-4, 300, 1] for name, shape in shapes.items()}
    return [Scene.of(name, {"amounts": amounts}) for name, amounts in {"counting": counting, **drawn}.items()]


def _total_changed(scene: Scene, got: Outputs) -> str:
    amounts = scene.fields["amounts"]
    before, after = amounts.sum((0, 1), dtype="f8"), got["next_amounts"].sum((0, 1), dtype="f8")
    for channel in np.flatnonzero(~(np.abs(after - before) <= 1e-5 * np.abs(amounts).sum((0, 1))))[:1]:
        return (
            f"channel {'rgba'[channel]} adds up to {before[channel]:.6g} before the pass, and "
            f"{after[channel]:.6g} after"
        )
    return ""


def _strays(played: Played, _: Recipe) -> str:
    """`ways` jumps, so after a few hundred ticks the order of float32 arithmetic shows in the totals."""
    for row in played.rows[1:]:
        for column, published in zip(("film", "soil", "gone"), PUBLISHED[int(row["tick"])], strict=True):
            if not abs(float(row[column]) - published) <= (0.05 if int(row["tick"]) <= 200 else 1):
                return f"At tick {row['tick']} your {column} is {row[column]:.2f}, and the published {published:.2f}."
    return ""


WATER = Conservation("water", ("film", "soil"))

spill = Task(
    "spill",
    scenes,
    (laws.spill,),
    grid=WALLED,
    properties=(
        Property("gives no more than it holds", laws.spill, _overdrawn),
        Property("gives nothing to a wall", laws.spill, _leaks),
    ),
)
flow = Task("flow", scenes, (laws.flow,), conserved=(Conservation("water", ("film",)),), grid=WALLED)
soak = Task("soak", scenes, (laws.soak,), conserved=(WATER,), defaults=QUOTED, grid=ALONE)
sun = Task(
    "sun",
    scenes,
    (laws.sun,),
    conserved=(Conservation("water", WATER.fields, leaving=("dried",), allowance="sun"),),
    defaults=QUOTED,
    grid=ALONE,
)
ledger = Task(
    "ledger",
    sums,
    (laws.halve,),
    properties=(Property("keeps each total", laws.halve, _total_changed),),
    grid=ALONE,
    repetition=Repetition(
        "adds up the grid",
        laws.add_up,
        lambda seed: [scene for scene in sums(seed) if scene.name in ("counting", "large")],
        budget=lambda scene: (max(scene.shape) - 1).bit_length(),
        oracle=lambda scene: {"amounts": scene.fields["amounts"].sum((0, 1), dtype="f8", keepdims=True)},
    ),
    finale=Finale(
        SpringModel,
        {},
        (spill, flow, soak, sun),
        None,
        40,
        "picture",
        properties={"gives the published table": _strays},
    ),
)

CHAPTER = Chapter("spring", (spill, flow, soak, sun, ledger))
