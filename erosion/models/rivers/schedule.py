"""The river step as a schedule of passes, for either engine."""

from collections.abc import Mapping

import numpy as np

from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import RGBA32F, Array, Pass
from erosion.models.rivers import laws, supplied

PLAIN = (laws.drop_total, laws.move_water, laws.capacity)
CALM = (laws.still_water,)

Fields = Mapping[str, Field]


class Schedule:
    """Keeps each field in a texture of its own, as the tasks do."""

    def __init__(self, engine: Engine, outlet: Array) -> None:
        self.engine = engine
        self.outlet = engine.field(outlet) if outlet.any() else None

    def begin(self, height: Array, water: Array, sediment: Array) -> Fields:
        arrays = {"height": height, "water": water, "sediment": sediment}
        fields = {name: self.engine.field(values) for name, values in arrays.items()}
        if self.outlet is not None:
            fields["gone"] = self.engine.field(np.zeros((*height.shape, 4), "f4"), RGBA32F)
        return self._drained(fields)

    def step(self, fields: Fields, passes: tuple[Pass, ...], values: Mapping[str, float]) -> Fields:
        for step in passes:
            fields = {**fields, **self.engine.run(step, fields, values)}
        return self._drained(_swapped(fields))

    def shower(self, fields: Fields, patch: Mapping[str, float]) -> Fields:
        return self._drained(_swapped({**fields, **self.engine.run(supplied.shower, fields, patch)}))

    def gone(self, fields: Fields) -> tuple[float, float]:
        """The water and the sediment that have left by the outlets."""
        if self.outlet is None:
            return 0.0, 0.0
        tally = fields["gone"].read().sum((0, 1), dtype="f8")
        return float(tally[0] + tally[2]), float(tally[1] + tally[3])

    def _drained(self, fields: Fields) -> Fields:
        if self.outlet is None:
            return fields
        return _swapped({**fields, **self.engine.run(supplied.drain, {**fields, "outlet": self.outlet}, {})})


def _swapped(fields: Fields) -> Fields:
    """Each next_x becomes x. Whatever else the passes made, such as the drop totals, is let go."""
    state = [name for name in ("height", "water", "sediment", "gone") if name in fields]
    return {name: fields.get(f"next_{name}", fields[name]) for name in state}
