"""How far a right answer can stray from the reference.

The law is run again with every input and parameter nudged by one float32 rounding. How far each output
cell moves shows how much that cell amplifies rounding, whatever the order of the arithmetic.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from erosion.course.task import Scene, Task
from erosion.gpu.passes import Array, Pass

EPSILON = float(np.finfo("f4").eps)
_TRIALS = 12
_MARGIN = 32
_ROUNDINGS = 4
_SMALLEST = 1e-30  # GPUs may flush anything near float32's lower end to zero.


@dataclass(frozen=True)
class Expectation:
    scene: Scene
    values: Mapping[str, Array]
    tolerance: Mapping[str, Array]

    def wrong(self, name: str, got: Array) -> Array:
        """The cells of an output that are too far out. NaN always is."""
        bad: Array = ~(np.abs(got - self.values[name]) <= self.tolerance[name])
        return bad if bad.ndim == 2 else np.any(bad, axis=2)

    def met_by(self, outputs: Mapping[str, Array]) -> bool:
        return not any(self.wrong(name, outputs[name]).any() for name in self.values)

    def before(self, output: str) -> Array | None:
        """The input that this output replaces, if it is a next_x."""
        return self.scene.fields[output.removeprefix("next_")] if output.startswith("next_") else None


def expect(task: Task, step: Pass, scene: Scene) -> Expectation:
    random = np.random.default_rng(0)
    inputs = {name: kind.exact(scene.fields[name]) for name, kind in step.inputs.items()}
    values = step.reference(inputs, scene.parameters)
    derived = [(earlier, earlier.reference(inputs, scene.parameters)) for earlier in task.derived]
    spread = {name: np.zeros(array.shape) for name, array in values.items()}
    for _ in range(_TRIALS):
        fields = {name: _nudged(random, array) for name, array in inputs.items()}
        parameters = {name: _nudged(random, np.array(scene.parameters[name])).item() for name in step.uniforms}
        for earlier, exact in derived:
            for name, moved in earlier.reference(fields, scene.parameters).items():
                fields[name] = np.abs(fields[name] + moved - exact[name])
        for name, moved in step.reference(fields, parameters).items():
            spread[name] = np.maximum(spread[name], np.abs(moved - values[name]))

    tolerance = {}
    for name, kind in step.outputs.items():
        # Fields that share a ledger may pass their rounding on to each other, to keep the sum exact.
        together = next((law.fields for law in task.conserved if name.removeprefix("next_") in law.fields), ())
        size = np.abs(values[name]) + sum(np.abs(values[f"next_{field}"]) for field in together) / _ROUNDINGS
        rounding = _MARGIN * spread[name] + _ROUNDINGS * EPSILON * size + task.slack + _SMALLEST
        tolerance[name] = rounding if kind.dtype == "f4" else np.zeros(rounding.shape)
    return Expectation(scene, values, tolerance)


def _nudged(random: np.random.Generator, values: Array) -> Array:
    return values * (1 + EPSILON * random.uniform(-1, 1, values.shape)) if values.dtype.kind == "f" else values
