"""All that is needed to make a model, in a form that can be sent to the worker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from erosion.gpu.engine import Engine
from erosion.gpu.passes import Shape, shape_of
from erosion.models.model import Model
from erosion.terrain.generate import valley
from erosion.terrain.ground import World
from erosion.terrain.heightmap import HeightMap


@dataclass(frozen=True)
class Recipe:
    kind: type[Model]
    values: Mapping[str, float]
    terrain: HeightMap
    seed: int | None
    """Of a generated valley. None for the user's own terrain."""
    edges: str = "open"
    sea_level: float | None = None
    scale: float | None = None

    @property
    def shape(self) -> Shape:
        return shape_of(self.terrain.heights)

    @property
    def world(self) -> World:
        return World(self.terrain.heights, self.edges, self.sea_level, self.scale)

    def reseeded(self, seed: int) -> "Recipe":
        return replace(self, terrain=HeightMap(valley(self.shape, seed)), seed=seed)

    def model(self, engine: Engine) -> Model:
        return self.kind(engine, self.world, self.values)
