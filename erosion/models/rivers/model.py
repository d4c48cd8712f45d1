"""Rivers behind the Model interface."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from erosion.errors import unknown
from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import Array, Pass
from erosion.models.grids import FOUR
from erosion.models.model import CellReport, Ledger, Lens, Model, Scenery, State, account
from erosion.models.reduce import summarise
from erosion.models.rivers import laws, supplied
from erosion.models.rivers.parameters import DEFAULTS, PARAMETERS
from erosion.models.rivers.schedule import CALM, PLAIN, Schedule
from erosion.terrain.ground import World
from erosion.terrain.resample import spread_over

_HILLSHADE_RELIEF = 10.0


class RiversModel(Model):
    name = "rivers"
    parameters = PARAMETERS
    default_steps = 200
    taught = (laws.hillshade, *PLAIN, laws.paint, *CALM)
    field_names = ("height", "water", "sediment")

    def __init__(
        self,
        engine: Engine,
        world: World,
        values: Mapping[str, float],
        water: ArrayLike | None = None,
        sediment: ArrayLike | None = None,
    ) -> None:
        super().__init__(engine, world, values)
        ground = self.ground
        depths = ground.scaled_depths(water, "water"), ground.scaled_depths(sediment, "sediment")
        self._schedule = Schedule(engine, ground.outlet)
        self.state = State(self._schedule.begin(ground.start, *depths))
        self._start_height = _total(ground.start)
        self._start_water, self._start_sediment = map(_total, depths)
        # Half the rain that falls while a drop crosses the map, or during a default run if that is shorter.
        crossing = min(self.default_steps, 0.8 * max(ground.shape))
        self._puddle = (values["rain"] or DEFAULTS["rain"]) * crossing / 2

    @classmethod
    def schedule(cls, values: Mapping[str, float], written: Collection[str]) -> tuple[Pass, ...]:
        # The one pass does the plain law too, and books its rounding, so the three run only for a learner.
        return PLAIN if not values["calm"] and any(step.name in written for step in PLAIN) else CALM

    @classmethod
    def settings_for(cls, written: Collection[str]) -> dict[str, float]:
        plain_only = laws.still_water.name not in written and any(step.name in written for step in PLAIN)
        return {"calm": 0} if plain_only else {}

    def step(self, count: int = 1) -> None:
        rain = self.values["rain"] * self.ground.start.size
        passes = self.schedule(self.values, self.engine.swapped)
        for _ in range(count):
            self.state = self.state.after(1, self._schedule.step(self.state.fields, passes, self.values), rain=rain)

    def inherit(self, coarser: Self) -> None:
        ground = self.ground
        deeper = ground.scale / coarser.ground.scale
        larger = deeper * ground.start.size / coarser.ground.start.size

        def spread(values: Array) -> Array:
            return spread_over(values * deeper, ~ground.outlet)

        change = coarser.field("change").read()
        height = ground.start + (spread(np.maximum(change, 0)) - spread(np.maximum(-change, 0)))
        fields = self._schedule.begin(height, *(spread(coarser.field(name).read()) for name in ("water", "sediment")))
        water_gone, sediment_gone = coarser._gone()
        tallies = {
            "rain": coarser.state.tallies.get("rain", 0),
            "water_gone": water_gone,
            "sediment_gone": sediment_gone,
        }
        self.state = State(fields, coarser.state.steps, {name: total * larger for name, total in tallies.items()})
        self._puddle = coarser._puddle * deeper

    def brush(self, x: float, y: float, radius: float) -> None:
        depth = 6 * self._puddle
        rows, columns = (_reach(centre, radius, size) for centre, size in zip((y, x), self.ground.shape, strict=True))
        fallen = supplied.shower.law(
            np.zeros((len(rows), len(columns))), x=x - columns.start, y=y - rows.start, radius=radius, depth=depth
        )
        fields = self._schedule.shower(self.state.fields, {"x": x, "y": y, "radius": radius, "depth": depth})
        self.state = self.state.after(0, fields, rain=_total(fallen))

    def field(self, name: str) -> Field:
        if name in self.field_names:
            return self.state.fields[name]
        if name == "start":
            return self._start
        if name == "cover":
            return self._cover
        derived = {"drop": laws.drop_total, "lit": laws.hillshade, "colour": laws.paint, "change": supplied.change}
        scenery = self.scenery()
        values = {"relief": _HILLSHADE_RELIEF, "low": scenery.low, "high": scenery.high, "puddle": scenery.puddle}
        step = derived[name]
        return self.engine.run(step, {image: self.field(image) for image in step.inputs}, values)[name]

    @cached_property
    def _start(self) -> Field:
        return self.engine.field(self.ground.start)

    @cached_property
    def _cover(self) -> Field:
        return self.engine.field(np.where(self.ground.void, np.float32(2), self.ground.sea))

    def array(self, name: str) -> Array:
        if name not in self.field_names:
            raise unknown("field", str(name), self.field_names)
        values = self.field(name).read()
        return self.ground.heights(values) if name == "height" else self.ground.depths(values)

    def ledger(self) -> Ledger:
        height, water, sediment = (summarise(self.engine, self.field(name)).total for name in self.field_names)
        water_gone, sediment_gone = self._gone()
        unit, rock = 1 / self.ground.scale, self.ground.volume
        rain = self.state.tallies.get("rain", 0.0)
        return {
            "water": account(self._start_water * unit, rain * unit, water * unit, water_gone * unit),
            "rock": account(
                start=rock + self._start_sediment * unit,
                added=0.0,
                held=rock + (height - self._start_height + sediment) * unit,
                gone=sediment_gone * unit,
            ),
        }

    def _gone(self) -> tuple[float, float]:
        water, sediment = self._schedule.gone(self.state.fields)
        return water + self.state.tallies.get("water_gone", 0), sediment + self.state.tallies.get("sediment_gone", 0)

    def masks(self) -> Iterator[tuple[str, Array]]:
        yield "water", self.array("water")
        change = self.ground.depths(self.field("change").read())
        yield "cut", np.maximum(-change, 0)
        yield "deposit", np.maximum(change, 0)

    def readings(self) -> dict[str, float]:
        unit = 1 / self.ground.scale
        return {
            "sediment in flight": summarise(self.engine, self.field("sediment")).total * unit,
            "deepest water": summarise(self.engine, self.field("water")).peak * unit,
        }

    def scenery(self) -> Scenery:
        half = self.ground.relief / 2 or 1.0
        return Scenery(
            "height", "water", "cover", low=-half, high=half, cells=max(self.ground.shape), puddle=self._puddle
        )

    def lenses(self) -> tuple[Lens, ...]:
        unit, puddle = 1 / self.ground.scale, self._puddle
        return (
            Lens("water", "water", ("#f4efe2", "#a8d5d8", "#3c8fc4", "#0b2a6b"), puddle / 10, puddle * 100, unit, True),
            Lens("sediment", "sediment", ("#f4efe2", "#f0c36a", "#c2622d", "#4a1c12"), 1e-4, 0.1, unit, True),
            Lens("cut and fill", "change", ("#8c1d18", "#e8925c", "#f4efe2", "#6fb0cf", "#1b4a8c"), -0.1, 0.1, unit),
            Lens("drop", "drop", ("#1b1240", "#7b2d80", "#e2603f", "#fbf0a0"), 1e-5, 0.1, unit**2, True),
            Lens("painter", "colour", (), 0, 1),
        )  # fmt: skip

    def inspect(self, x: int, y: int) -> CellReport:
        # A neighbour's drop total reaches one cell further, so the cell is at [2, 2] of a 5x5 window.
        height, water, sediment = (self.field(name).window(x, y, 2).astype("f8") for name in self.field_names)
        drop = laws.drop_total.law(height, water)
        rise = FOUR.around(height + water) - (height + water)
        divisor = laws.calm_divisor(drop, water, self.values["soft"], self.values["calm"])
        unit = 1 / self.ground.scale
        exchanges = {}
        for name, load in ("water", water), ("sediment", sediment):
            share = self.values["move"] * load / divisor * unit
            exchanges[f"{name} given"] = tuple((np.minimum(rise, 0) ** 2 * share)[:, 2, 2].tolist())
            exchanges[f"{name} taken"] = tuple((np.maximum(rise, 0) ** 2 * FOUR.around(share))[:, 2, 2].tolist())
        risen = (height[2, 2] - self.ground.start[y, x]) * unit
        values = {
            "height": np.nan if self.ground.void[y, x] else self.ground.original[y, x] + risen,
            "water": water[2, 2] * unit,
            "sediment": sediment[2, 2] * unit,
            "cut and fill": risen,
            "drop": drop[2, 2] * unit**2,
        }
        return CellReport(x, y, {name: float(value) for name, value in values.items()}, (*FOUR.steps,), exchanges)


def _total(values: Array) -> float:
    return float(values.sum(dtype="f8"))


def _reach(centre: float, radius: float, size: int) -> range:
    return range(max(0, int(centre - radius)), min(size, int(centre + radius) + 2))
