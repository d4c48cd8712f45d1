"""What the checker found, as plain data."""

from dataclasses import dataclass, field

from erosion.gpu.passes import Array
from erosion.gpu.source import Place

THERE = "is there"


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    message: str = ""
    place: Place | None = None


@dataclass(frozen=True)
class Diagnosis:
    id: str
    message: str


@dataclass(frozen=True)
class Printed:
    line: int
    label: str
    value: str


@dataclass(frozen=True)
class Case:
    """One failing cell, with all that is needed to work it out on paper."""

    scene: str
    x: int
    y: int
    neighbours: tuple[str, ...]
    inputs: dict[str, list[float]]
    """The cell's own value, then each neighbour's, which is NaN where there is no neighbour."""
    beside: dict[str, list[float]]
    """The reference's intermediate values for each neighbour."""
    tables: dict[str, list[list[float]]]
    """Small inputs of another shape, whole and in row order."""
    parameters: dict[str, float]
    working: dict[str, list[float]]
    """And those for the cell."""
    expected: dict[str, list[float]]
    got: dict[str, list[float]]


@dataclass(frozen=True)
class Comparison:
    """One output on one scene. Where the output is a next_x, `before` is x."""

    name: str
    scene: str
    expected: Array
    got: Array
    wrong: Array
    before: Array | None


@dataclass(frozen=True)
class Timings:
    side: int
    seconds: dict[str, float]
    """For one step."""
    copy_rate: float
    """Bytes a second, read and written."""
    software: bool


@dataclass
class Verdict:
    task: str
    untouched: bool = False
    """Whether the answer is still the stub."""
    file: str = ""
    """The one at fault, in a task that has several."""
    cut_short: bool = False
    """Whether it ran out of time or crashed, which other work on the machine can cause."""
    checks: list[Check] = field(default_factory=list)
    mistakes: list[Diagnosis] = field(default_factory=list)
    pattern: str = ""
    """What the wrong cells have in common, when no known mistake explains them."""
    notes: list[Check] = field(default_factory=list)
    case: Case | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    printed: list[Printed] = field(default_factory=list)
    printed_from: str = ""
    output: str = ""
    """What a Python answer printed."""
    rows: list[dict[str, float | str]] = field(default_factory=list)
    sketch: str = ""
    """A finale's table and text."""
    timings: Timings | None = None
    plots: dict[str, list[float]] = field(default_factory=dict)
    frames: list[Array] = field(default_factory=list)

    @classmethod
    def absent(cls, task: str, why: str) -> "Verdict":
        """There was no answer to check."""
        return cls(task, checks=[Check(THERE, False, why)])

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)
