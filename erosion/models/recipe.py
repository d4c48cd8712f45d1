"""All that is needed to make a model, in a form that can be sent to the worker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from erosion.gpu.engine import Engine
from erosion.gpu.passes import Shape
from erosion.models.model import Model
from erosion.terrain.ground import World


@dataclass(frozen=True)
class Recipe:
    kind: type[Model]
    values: Mapping[str, float]
    world: World

    @property
    def shape(self) -> Shape:
        return self.kind.shape_in(self.world)

    @property
    def cells(self) -> int:
        return self.shape[0] * self.shape[1]

    def reseeded(self, seed: int) -> "Recipe":
        return replace(self, world=replace(self.world, seed=seed, size=self.shape))

    def model(self, engine: Engine) -> Model:
        return self.kind(engine, self.world, self.values)
