"""Writing a schedule: named fields that passes read and replace, and loops that must end."""

from collections.abc import Iterator, Mapping

from erosion.errors import ErosionError
from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import Pass


class UnsettledError(ErosionError):
    """A loop of passes reached its cap."""


def capped(most: int, what: str) -> Iterator[int]:
    """For a loop that breaks out when it has converged. To run to the end is an error."""
    yield from range(most)
    raise UnsettledError(f"{what} had not finished after {most} rounds, which is more than right passes can need.")


class Desk(dict[str, Field]):
    """Fields by name. Running a pass adds its outputs, and each next_x takes the place of x."""

    def __init__(self, engine: Engine, fields: Mapping[str, Field], values: Mapping[str, float] = {}) -> None:
        super().__init__(fields)
        self.engine, self.settings = engine, values

    def run(self, step: Pass, /, **given: Field | float) -> Field:
        """`given` has images and uniforms for this pass alone. Returns its first output."""
        images = {name: given.pop(name) if name in given else self[name] for name in step.inputs}
        outputs = self.engine.run(step, images, {**self.settings, **given})  # type: ignore[arg-type, dict-item]
        for name, field in outputs.items():
            self[name.removeprefix("next_")] = field
        return next(iter(outputs.values()))

    def kept(self, names: Mapping[str, object] | tuple[str, ...]) -> dict[str, Field]:
        return {name: self[name] for name in names}
