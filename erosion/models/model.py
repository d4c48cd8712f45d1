"""The one interface through which the command line, the checker and the viewer know a model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self

from erosion.gpu.engine import Engine, Field
from erosion.gpu.passes import Array, Pass
from erosion.models.parameters import Parameter
from erosion.terrain.ground import Ground, World

Ledger = dict[str, dict[str, float]]
"""For each conserved thing: start, added, held, gone and residual, as depths summed over cells."""


def account(start: float, added: float, held: float, gone: float) -> dict[str, float]:
    """One row of a ledger. Measure all four; the residual is what they fail to explain."""
    return {"start": start, "added": added, "held": held, "gone": gone, "residual": start + added - held - gone}


@dataclass(frozen=True)
class State:
    """All that changes as a model runs. Fields never change, so keeping a State keeps that moment."""

    fields: Mapping[str, Field]
    steps: int = 0
    tallies: Mapping[str, float] = field(default_factory=dict)

    def after(self, steps: int, fields: Mapping[str, Field], **added: float) -> "State":
        tallies = {**self.tallies, **{name: self.tallies.get(name, 0) + more for name, more in added.items()}}
        return State(fields, self.steps + steps, tallies)


@dataclass(frozen=True)
class Lens:
    """A way to colour one field. `low` and `high` are in the simulation's units.

    With no `colours`, the field is a picture already.
    """

    name: str
    field: str
    colours: tuple[str, ...]
    low: float
    high: float
    unit: float = 1.0
    """What one simulated unit is in the user's."""
    logarithmic: bool = False


@dataclass(frozen=True)
class Scenery:
    """How to draw a model as a landscape."""

    ground: str
    water: str
    cover: str
    """A field that is 0 on land, 1 at sea and 2 where there is no data."""
    low: float
    high: float
    cells: int
    """Along the longer side, which with `low` and `high` says how steep it is."""
    puddle: float
    """The depth at which water begins to hide the ground."""

    @property
    def fields(self) -> tuple[str, ...]:
        return self.ground, self.water, self.cover


@dataclass(frozen=True)
class CellReport:
    """One cell in the user's units: its values, and what it gives to and takes from each neighbour."""

    x: int
    y: int
    values: Mapping[str, float]
    neighbours: tuple[str, ...]
    exchanges: Mapping[str, tuple[float, ...]]


class Model(ABC):
    """A schedule of passes, with parameters, a ledger and lenses. It runs on either engine."""

    name: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    default_steps: ClassVar[int]
    taught: ClassVar[tuple[Pass, ...]]
    """Its passes that a task has the learner write."""
    field_names: ClassVar[tuple[str, ...]]
    """The fields that a run saves."""

    state: State

    def __init__(self, engine: Engine, world: World, values: Mapping[str, float]) -> None:
        self.engine = engine
        self.ground = Ground(world)
        self.values = dict(values)
        """The parameters. They may be changed between steps."""

    @classmethod
    @abstractmethod
    def schedule(cls, values: Mapping[str, float], written: Collection[str]) -> tuple[Pass, ...]:
        """The tasks' passes that make one step, given the parameters and what a learner has `written`."""

    @classmethod
    def settings_for(cls, written: Collection[str]) -> dict[str, float]:
        """Settings under which the schedule uses the passes that a learner has `written`."""
        return {}

    @abstractmethod
    def step(self, count: int = 1) -> None: ...

    @abstractmethod
    def inherit(self, coarser: Self) -> None:
        """Take up from a run of the same landscape on a coarser grid, ledger and all."""

    @abstractmethod
    def field(self, name: str) -> Field:
        """A field of the state, or one derived from it on demand, in the simulation's units."""

    @abstractmethod
    def array(self, name: str) -> Array:
        """One of `field_names`, read back in the user's units."""

    @abstractmethod
    def masks(self) -> Iterator[tuple[str, Array]]:
        """Amounts of zero or more, in the user's units, that are worth texturing a terrain with."""

    @abstractmethod
    def ledger(self) -> Ledger: ...

    @abstractmethod
    def readings(self) -> dict[str, float]:
        """A few numbers worth plotting against time."""

    @abstractmethod
    def scenery(self) -> Scenery: ...

    @abstractmethod
    def lenses(self) -> tuple[Lens, ...]: ...

    @abstractmethod
    def inspect(self, x: int, y: int) -> CellReport: ...

    @abstractmethod
    def brush(self, x: float, y: float, radius: float) -> None:
        """Rain on a patch, and book it."""
