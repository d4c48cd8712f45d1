"""The planet chapter's scenes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from erosion.course.scenes import SHAPES, through
from erosion.course.task import Scene
from erosion.gpu.passes import Array, Shape
from erosion.models.grids import numbered
from erosion.models.planet import mountains
from erosion.models.planet.hexes import HEXES, exists, latitude
from erosion.models.planet.hypsometry import remap
from erosion.models.planet.koppen import as_images
from erosion.models.planet.nearest import NONE
from erosion.models.planet.wind import SPIN

_SHAPES = {"small": (3, 5), **{name: shape for name, shape in SHAPES.items() if min(shape) > 1}}


def _each(seed: int) -> Iterator[tuple[np.random.Generator, str, Shape]]:
    random = np.random.default_rng(seed)
    return ((random, name, shape) for name, shape in _SHAPES.items())


def _whole_if_small(name: str, values: Array) -> Array:
    """The first scene can be worked on paper."""
    return np.round(values, 1) if name == "small" else values


def fields(seed: int) -> list[Scene]:
    spans = {"middling": (-1e-3, 2e-3), "square": (300, 600)}
    return [
        Scene.of(name, {"values": _whole_if_small(name, random.uniform(*spans.get(name, (-1, 2)), shape))})
        for random, name, shape in _each(seed)
    ]


def lines(seed: int) -> list[Scene]:
    radii = 1, 5, 2, 7, 3, 4, 11
    return [
        scene.changed(radius=radius, axis=axis)
        for scene, radius in zip(fields(seed), radii, strict=True)
        for axis in range(3)
    ]


def rumours(seed: int) -> list[Scene]:
    """Hexes know of faults near and far. On the first few, many of those are equally near."""
    made = []
    for (random, name, shape), stride in zip(_each(seed), (1, 2, 4, 1, 128, 64, 8), strict=True):
        known = np.where(random.random(shape) < 0.5, random.integers(0, shape[0] * shape[1], shape), NONE)
        made.append(Scene.of(name, {"nearest": known}, {"stride": stride}))
    close = np.where(random.random((9, 14)) < 0.3, numbered((9, 14)), NONE)
    close[0, 0] = 0
    return [*made, *(Scene.of("faults", {"nearest": close}, {"stride": stride}) for stride in (1, 2, 16))]


def lone_faults(seed: int) -> list[Scene]:
    made = []
    for random, name, shape in list(_each(seed))[2::4]:
        made.append(
            Scene.of(
                name, {"nearest": np.where(numbered(shape) == random.integers(np.prod(shape)), numbered(shape), NONE)}
            )
        )
    return made


def heights(seed: int) -> list[Scene]:
    """tally's have every raw height on a threshold or halfway to the next. Some are outside the thresholds."""
    random, made = np.random.default_rng(seed), []
    for name, shape, gap in ("one row", (1, 4), 1.0), ("rough", (3, 7), 1 / 64), ("tall", (19, 21), 8.0):
        raw = gap * (random.integers(-9, 2060, shape) / 2 - 200)
        made.append(Scene.of(name, {"raw": raw}, {"low": -200 * gap, "gap": gap}, ties=True))
    for (random, name, shape), entries in zip(_each(seed), (4, 9, 33, 1024, 5, 6, 200), strict=True):
        shares = np.sort(random.uniform(-0.1, 1.1, (1, entries)).clip(0, 1))
        fields = {
            "raw": random.uniform(-0.6, 2.6, shape),
            "shares": shares,
            "table": np.sort(random.uniform(-6, 5, (1, entries + 2))),
        }
        made.append(
            replace(Scene.of(name, fields, {"low": random.uniform(-0.5, -0.2), "gap": 2.7 / (entries - 1)}), only=remap)
        )
    return made


@cache
def ranges(seed: int) -> list[Scene]:
    """Steep land and low coasts, with hollows, great rivers and drowned loads."""
    made = []
    for random, name, shape in _each(seed):
        shape = min(shape[0], 131), min(shape[1], 131)
        height = random.uniform(-0.4, 1, shape) * (0.002 if name == "middling" else 1) * (random.random(shape) > 0.04)
        height.flat[0] = -0.1
        fields = {
            "height": height,
            "uplift": random.uniform(-0.5, 1, shape),
            "load": np.abs(height).max() * random.random(shape) ** 3,
        }
        scene = through(Scene.of(name, fields, {"hexes": 1, "seed": seed % 2**32}), mountains.drained)
        made.append(scene.changed({"area": (60 * random.random(shape)).astype("i4") ** 2 + 1}).after(mountains.wear))
    return made


def posts(seed: int) -> list[Scene]:
    random, made = np.random.default_rng(seed), []
    layouts = [
        ("narrow", (3, 14), (1, 7)),
        ("uneven", (23, 37), (6, 9)),
        ("tall", (70, 29), (17, 7)),
        ("wide", (35, 67), (16, 31)),
    ]
    for name, shape, count in layouts:
        fields = {"height": np.zeros(shape), "posts": random.uniform(-1, 1, count)}
        # At the longest reach, a window that meets a post twice shows.
        spacings = 2.5 if name == "tall" else random.uniform(2.3, 2.5)
        made.append(Scene.of(name, fields, {"reach": spacings * shape[1] / count[1]}))
    return [made[0].changed(reach=1.25), *made]  # With so short a reach, the least weight from beyond it shows.


def flows(seed: int) -> list[Scene]:
    """Nothing crosses a pole. In the sea's, nothing crosses a shore either."""
    made = []
    for random, name, shape in _each(seed):

        def drawn(
            low: float,
            high: float,
            channels: int,
            name: str = name,
            shape: Shape = shape,
            random: np.random.Generator = random,
        ) -> Array:
            return _whole_if_small(name, random.uniform(low, high, (*shape, channels)))

        sea = random.random(shape) < 0.7
        air = np.dstack([drawn(-0.15, 0.15, 3) * np.moveaxis(exists(shape)[:3], 0, 2), sea])
        water = air * np.dstack([*(HEXES.around(sea, False)[:3] & sea), sea])
        values = {key: random.uniform(0.02, 0.09) for key in ("mixing", "relax", "drying")}
        made.append(Scene.of(name, {"heat": drawn(-9, 30, 4), "balance": drawn(-9, 30, 4), "faces": water}, values))
        made.append(
            Scene.of(name, {"vapour": drawn(0, 1, 4), "clouds": drawn(0, 1, 2) * [0.5, 1], "faces": air}, values)
        )
    return made


def pressures(seed: int) -> list[Scene]:
    made = []
    for random, name, shape in _each(seed):
        push = random.normal(0, 0.03, (*shape, 2)) * (random.random((*shape, 1)) < 0.9)
        slope = random.normal(0, 0.5, (*shape, 2)) * (random.random((*shape, 1)) < 0.8)
        # A wind that blows straight uphill may turn either way, as rounding has it.
        heading = (push @ [1, 1j]) * np.exp(-1j * np.radians(SPIN) * np.tanh(latitude(shape) / 9))
        across = (slope @ [1, 1j]) * heading.conj()
        slope[np.abs(across.imag) < 0.003 * np.abs(across.real)] = 0
        made.append(Scene.of(name, {"push": push, "slope": slope}, {"zoom": random.uniform(0.5, 2)}))
    return made


def _years(random: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Sums are exact. Half have their hottest or coldest month, or their driest, on a rule's edge or beside it."""

    def near(edges: list[int], low: int, high: int) -> Array:
        chosen = random.choice(edges, (count, 1)) + random.integers(-1, 2, (count, 1))
        return np.where(random.random((count, 1)) < 0.5, chosen, random.integers(low, high, (count, 1)))

    def wave() -> Array:
        rough = np.cos(np.pi * (np.arange(12) - random.uniform(0, 12, (count, 1))) / 6) + random.normal(
            0, 0.2, (count, 12)
        )
        return np.asarray((rough - rough.min(1, keepdims=True)) / np.ptp(rough, axis=1, keepdims=True))

    ends = np.sort([near([-38, 0, 0, 18], -50, 25), near([0, 10, 22], 8, 34)], axis=0)
    driest = near([1, 5, 40, 60], 0, 70)
    wettest = driest + 600 * random.random((count, 1)) ** 2
    warmth = np.round(ends[0] + (ends[1] - ends[0]) * wave()) + random.choice([-1, 0, 0, 0, 1], (count, 1)) / 256
    rain = np.round(driest + (wettest - driest) * wave() ** 2)
    # Two that chance seldom makes: both halves dry and equally wet, and winter rain that is only just enough.
    warmth[:2] = 2, 4, 8, 12, 16, 20, 24, 20, 16, 12, 8, 4
    rain[:2] = [0, 100, 100, 100, 100, 100] * 2, [232.375] + [1] * 11
    return warmth, rain


@cache
def climates(seed: int) -> list[Scene]:
    warmth, rain = _years(np.random.default_rng(seed), 9000)
    # A rule with a division or a fraction in it may round either way when it is met exactly.
    total, annual, halves = warmth.sum(1), rain.sum(1), (rain[:, 3:9], rain[:, np.arange(-3, 3)])
    exactly = [total == 12 * 18, 25 * rain.min(1) == 2500 - annual]
    exactly += [12 * annual == times * (2 * total + 12 * more) for times in (5, 10) for more in (0, 14, 28)]
    for one, other in halves, halves[::-1]:
        exactly += [10 * one.sum(1) == 7 * annual, *(times * one.min(1) == other.max(1) for times in (3, 10))]
    clear, made, used = ~np.any(exactly, axis=0), [], 0
    for name, (rows, columns) in {"a few": (5, 7), "more": (18, 23), "many": (77, 83)}.items():
        chosen = [values[clear][used : used + rows * columns].reshape(rows, columns, 12) for values in (warmth, rain)]
        made.append(Scene.of(name, as_images("warmth", chosen[0]) | as_images("rain", chosen[1]), ties=True))
        used += rows * columns
    return made
