"""The river step as a schedule of passes, for either engine."""

from collections.abc import Collection, Iterator, Mapping
from typing import Protocol

import numpy as np

from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import RGBA32F, Array, Pass
from erosion.models.reduce import Summary, summarise
from erosion.models.rivers import laws, supplied
from erosion.models.scheduling import Desk

PLAIN = (laws.drop_total, laws.move_water, laws.capacity)
CALM = (laws.drop_total, laws.still_water)

Fields = Mapping[str, Field]


class Stepper(Protocol):
    """Keeps the state in a layout of its own: height, water, sediment, and a tally of what has `gone`."""

    def stored(self, values: Array) -> Field: ...

    def no_tally(self) -> Field: ...

    def launches(self, fields: Fields, count: int, values: Mapping[str, float]) -> Iterator[tuple[int, Fields]]:
        """Do `count` steps, a few at a time. It holds no state once it has handed on the next."""

    def plain(self, field: Field) -> Field:
        """As any pass can read it."""

    def read(self, field: Field) -> Array: ...

    def summary(self, field: Field) -> Summary: ...


def passes_for(values: Mapping[str, float], written: Collection[str]) -> tuple[Pass, ...]:
    """still-water does the plain law too, and books its rounding, so the plain passes run only for a learner."""
    return PLAIN if not values["calm"] and any(step.name in written for step in PLAIN[1:]) else CALM


class Schedule:
    """A Stepper that keeps each field in a texture of its own, as the tasks do."""

    def __init__(self, engine: Engine, outlet: Array) -> None:
        self.engine, self._shape = engine, outlet.shape
        self._outlet = engine.field(outlet) if outlet.any() else None

    def stored(self, values: Array) -> Field:
        return self.engine.field(values)

    def no_tally(self) -> Field:
        return self.engine.field(np.zeros((*self._shape, 4) if self._outlet else (1, 1, 4), "f4"), RGBA32F)

    def launches(self, fields: Fields, count: int, values: Mapping[str, float]) -> Iterator[tuple[int, Fields]]:
        for _ in range(count):
            desk = Desk(self.engine, fields, values)
            for step in passes_for(values, self.engine.swapped):
                # Every pass reads the state from before the step.
                desk.run(step, **{name: fields[name] for name in step.inputs if name in fields})
            if self._outlet:
                desk.run(supplied.drain, outlet=self._outlet)
            fields = desk.kept(fields)
            del desk
            yield 1, fields

    def plain(self, field: Field) -> Field:
        return field

    def read(self, field: Field) -> Array:
        return field.read()

    def summary(self, field: Field) -> Summary:
        return summarise(self.engine, field)
