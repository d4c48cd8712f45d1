"""What a model tells the viewer and the reports about how to show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Look:
    """How a model is first shown."""

    lens: str = ""
    """With none, as a landscape."""
    flat: bool = False
    hexes: bool = False
    atlas: bool = False
    """Whether a run saves a map through every lens."""


@dataclass(frozen=True)
class Lens:
    """A way to colour one field. `low` and `high` are in the simulation's units.

    With no `colours`, the field is a picture already.
    """

    name: str
    field: str
    colours: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 1.0
    unit: float = 1.0
    """What one simulated unit is in the user's."""
    logarithmic: bool = False
    labels: tuple[str, ...] = ()
    """If the field holds classes, the name of each."""
    arrows: str = ""
    """A field whose first two channels are drawn as arrows, to the east and north, at full length for 1."""
    coast: str = ""
    """A field of 0 and 1, with a line drawn between the two."""
    measure: str = ""
    """The user's unit, for the legend."""

    @classmethod
    def of_classes(cls, name: str, field: str, colours: Mapping[str, str]) -> "Lens":
        """For a field of 0, 1, 2 and so on."""
        return cls(name, field, tuple(colours.values()), 0, len(colours) - 1, labels=tuple(colours))

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.field, self.arrows, self.coast)))

    @property
    def title(self) -> str:
        return self.name + f", {self.measure}" * bool(self.measure) + ", on a log scale" * self.logarithmic

    def ticks(self) -> list[str]:
        """The legend's two ends and its middle."""
        middle = (self.low * self.high) ** 0.5 if self.logarithmic else (self.low + self.high) / 2
        return [f"{float(f'{tick * self.unit:.3g}'):g}" for tick in (self.low, middle, self.high)]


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
class Series:
    name: str
    values: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """Bars, and a line over them with a scale of its own."""

    first: str
    last: str
    """What the two ends of the axis are called."""
    bars: Series
    line: Series


@dataclass(frozen=True)
class CellReport:
    """One cell in the user's units: its values, and what it gives to and takes from each neighbour."""

    x: int
    y: int
    values: Mapping[str, float | str]
    neighbours: tuple[str, ...] = ()
    exchanges: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    when: str = "in the next step"
    """Of the exchanges."""
    chart: Chart | None = None
