"""The lakes chapter."""

import numpy as np

from erosion.course import lakes_scenes as scenes
from erosion.course import serial
from erosion.course.task import Chapter, Finale, Keyword, Outputs, Property, Repetition, Scene, Task
from erosion.gpu.passes import Array
from erosion.models.drainage import laws as drainage
from erosion.models.drainage.network import network, slopes, upstream
from erosion.models.drainage.ways import EIGHT
from erosion.models.grids import ALONE, at, numbered
from erosion.models.lakes import laws, schedule
from erosion.models.lakes.model import LakesModel
from erosion.models.scheduling import Desk, capped


def _first(wrong: Array) -> list[tuple[int, int]]:
    return [(x, y) for y, x in np.argwhere(wrong)[:1].tolist()]


def _log(scene: Scene) -> int:
    return (scene.shape[0] * scene.shape[1]).bit_length()


def _unbalanced(before: Array, after: Array) -> str:
    for x, y in _first(~(np.abs(after - before) <= 1e-5 * before + 1e-9)):
        return f"cell ({x}, {y}) has {before[y, x]:.6g} to account for, and its outputs add up to {after[y, x]:.6g}"
    return ""


def _sky_leaks(scene: Scene, got: Outputs) -> str:
    return _unbalanced(scene.fields["snow"] + got["sky"][..., 0], got["next_snow"] + got["sky"][..., 1])


def _soil_leaks(scene: Scene, got: Outputs) -> str:
    before = scene.fields["store"] + scene.fields["depth"] + scene.fields["sky"][..., 1]
    return _unbalanced(before, got["next_store"] + got["next_depth"] + got["shed"].sum(2))


def _relax(desk: Desk) -> Desk:
    rows, columns = desk["level"].shape
    for _ in capped(rows * columns + 2, "Filling"):
        if np.array_equal(desk["level"].read(), desk.run(drainage.fill).read()):
            break
    return desk


def _flooded(scene: Scene) -> Array:
    return serial.priority_flood(scene.fields["height"], scene.fields["outlet"])


def _loops(scene: Scene, got: Outputs) -> str:
    [receiver] = got.values()
    for x, y in _first((receiver < 0) | (receiver >= receiver.size)):
        return f"cell ({x}, {y}) drains to {receiver[y, x]}, which is no cell's index"
    for x, y in _first(~np.isin(numbered(receiver.shape), serial.upstream_first(receiver))):
        return f"water that reaches cell ({x}, {y}) goes round in a loop for ever"
    return ""


def _winding(seed: int) -> list[Scene]:
    return [scenes.terrains(seed)[3], scenes.land("maze", scenes.maze(35), seed)]


def _whole_rivers(seed: int) -> list[Scene]:
    made = scenes.rivers(seed)
    return [made[0], made[4], made[-1]]


def _flows(desk: Desk) -> Desk:
    desk["passed on"] = desk.engine.field(upstream(desk, laws.overflow)["spill"].read()[..., 0])
    return desk


def _empty_lakes(seed: int) -> list[Scene]:
    return [scene.changed({"drawdown": np.zeros(scene.shape)}) for scene in scenes.lakes(seed)[3:5]]


def _level_lakes(scene: Scene) -> Outputs:
    """By bisection."""
    room, exits, volume = (scene.fields[name].ravel() for name in ("room", "exit", "volume"))
    low, high = np.zeros(room.size), np.full(room.size, room.max(), "f8")
    for _ in range(50):
        middle = (low + high) / 2
        too_much = np.bincount(exits, np.maximum(room - middle[exits], 0), room.size) > volume
        low, high = np.where(too_much, middle, low), np.where(too_much, high, middle)
    return {"depth": np.maximum(room - low[exits], 0).reshape(scene.shape)}


def _volume_lost(scene: Scene, got: Outputs) -> str:
    exits, volume = scene.fields["exit"], scene.fields["volume"]
    held = np.bincount(exits.ravel(), got["depth"].ravel(), exits.size).reshape(exits.shape)
    for x, y in _first((exits == numbered(exits.shape)) & ~(np.abs(held - volume) <= 1e-5 * volume)):
        return (
            f"the lake whose exit is ({x}, {y}) should hold {volume[y, x]:.6g}, and its depths add up to "
            f"{held[y, x]:.6g}"
        )
    return ""


def _unbooked(scene: Scene, got: Outputs) -> str:
    rock, booked = scene.fields["ground"][..., 0], got["work"][..., 1]
    removed = rock - (rock - booked)
    # Where the rock is nearer to 0 than the cut is deep, even this subtraction may round.
    for x, y in _first((removed != booked) & (np.abs(rock) > 2 * booked)):
        return (
            f"cell ({x}, {y}) books a cut of {booked[y, x]:.9g}, but its rock, at {rock[y, x]:.7g}, would fall by "
            f"{removed[y, x]:.9g}. Book the difference that the subtraction makes, with both variables `precise`"
        )
    return ""


def _unbooked_load(scene: Scene, got: Outputs) -> str:
    parts, gain = got["work"][..., :3] * [1, 1, -1], got["spill"][..., 1]
    for x, y in _first(np.abs(gain - parts.sum(2)) > 1e-6 * np.abs(parts).sum(2)):
        return (
            f"cell ({x}, {y}) stores a gain of {gain[y, x]:.7g} in spill, but the cuts less the space in its work come "
            f"to {parts[y, x].sum():.7g}. Use the same three numbers in both, with the rock's cut as it was booked"
        )
    return ""


def _overcut(scene: Scene, got: Outputs) -> str:
    level, depth = scene.fields["level"], got["work"][..., :2].sum(2)
    drop = level - at(level, scene.fields["receiver"])
    for x, y in _first(depth > drop / 4 + 1e-4):
        return f"cell ({x}, {y}) is cut by {depth[y, x]:.4g}, over a quarter of its drop of {drop[y, x]:.4g}"
    return ""


def _plot_changed(scene: Scene, got: Outputs) -> str:
    for x, y in _first((scene.fields["kind"] != laws.LAND) & (got["next_ground"] != scene.fields["ground"]).any(2)):
        return f"the ground changes at ({x}, {y}), which is a plot or an outlet"
    return ""


weather = Task(
    "weather",
    scenes.skies,
    (laws.weather, laws.soil_store),
    defaults={"melt_rate": scenes.QUOTED["melt_rate"]},
    grid=ALONE,
    slack=1e-7,  # What was lost may be worked out as before less after, with the rounding of a quarter of a metre.
    properties=(
        Property("what falls is water or snow", laws.weather, _sky_leaks),
        Property("water is conserved", laws.soil_store, _soil_leaks),
    ),
)
fill = Task(
    "fill",
    scenes.fillings,
    (drainage.fill,),
    grid=EIGHT,
    exact=True,
    repetition=Repetition(
        "equals a priority flood",
        _relax,
        lambda seed: [scenes.drowned(scene) for scene in scenes.mazes(seed, 15)],
        budget=lambda scene: scene.shape[0] * scene.shape[1],
        oracle=lambda scene: {"level": _flooded(scene)},
    ),
)
descent = Task(
    "descent",
    scenes.paths,
    (drainage.descent, drainage.jump),
    grid=EIGHT,
    exact=True,
    properties=(Property("receivers never loop", drainage.descent, _loops),),
    repetition=Repetition(
        "labels every basin",
        slopes,
        _winding,
        budget=lambda scene: _log(scene) + 2,
        oracle=lambda scene: {"label": serial.ends(scene.after(drainage.descent).fields["receiver"])},
    ),
)
discharge = Task(
    "discharge",
    lambda seed: scenes.caught(scenes.rivers(seed), drainage.discharge),
    (drainage.discharge,),
    grid=EIGHT,
    repetition=Repetition(
        "sums every river",
        upstream,
        _whole_rivers,
        budget=lambda scene: 3 * _log(scene),
        oracle=lambda scene: {"total": serial.passed_on(scene.fields["receiver"], scene.fields["total"])},
    ),
)
join_basins = Task(
    "join-basins",
    scenes.rounds,
    (drainage.rim, drainage.turn),
    grid=EIGHT,
    exact=True,
    properties=(Property("receivers never loop", drainage.turn, _loops),),
    repetition=Repetition(
        "equals a priority flood",
        network,
        lambda seed: [*scenes.mazes(seed, 35), scenes.terrains(seed)[-2]],
        budget=lambda scene: 2 * _log(scene) + 1,
        oracle=lambda scene: {"highest": _flooded(scene)},
    ),
)
overflow = Task(
    "overflow",
    lambda seed: [
        *scenes.stocked(seed),
        *scenes.caught(scenes.rivers(seed), laws.overflow),
    ],
    (laws.brim, laws.overflow),
    grid=EIGHT,
    repetition=Repetition(
        "spills down the whole chain",
        _flows,
        _whole_rivers,
        budget=lambda scene: 3 * _log(scene),
        oracle=lambda scene: {
            "passed on": serial.passed_on(
                scene.fields["receiver"], scene.fields["spill"][..., 1], scene.fields["spill"][..., 0]
            )
        },
    ),
)
lake_level = Task(
    "lake-level",
    scenes.lakes,
    (laws.sound, laws.newton, laws.spread),
    grid=ALONE,
    properties=(Property("each lake holds its volume", laws.spread, _volume_lost),),
    repetition=Repetition("levels every lake", schedule.level_out, _empty_lakes, lambda scene: 40, _level_lakes),
)
cut_and_silt = Task(
    "cut-and-silt",
    scenes.beds,
    (laws.cut, laws.silt),
    keywords=(
        Keyword("precise", laws.cut, "Nothing here is `precise`, so a GPU's compiler may simplify the booking away."),
    ),
    defaults={name: scenes.QUOTED[name] for name in ("spacing", "soil_cut", "rock_cut")},
    grid=EIGHT,
    properties=(
        Property("books what float32 really removes", laws.cut, _unbooked, "unbooked-rounding"),
        Property("the load is what was booked", laws.cut, _unbooked_load, "unbooked-load"),
        Property("no stream can be turned round", laws.cut, _overcut),
        Property("protected ground is unchanged", laws.silt, _plot_changed),
    ),
    finale=Finale(
        LakesModel,
        {"shower": 0.03},
        (weather, descent, discharge, join_basins, overflow, lake_level),
        (45, 57),
        1,
        "picture",
        steps=12,
    ),
)

CHAPTER = Chapter("lakes", (weather, fill, descent, discharge, join_basins, overflow, lake_level, cut_and_silt))
