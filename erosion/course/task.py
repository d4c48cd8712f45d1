"""What a task is made of."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from erosion.assets import asset
from erosion.gpu.passes import Array, Pass, Shape, shape_of
from erosion.models.grids import FOUR, Grid

if TYPE_CHECKING:  # The worker imports this module, and need not wait for the models.
    from erosion.models.model import Model


@dataclass(frozen=True)
class Scene:
    """Inputs for a pass, already rounded to float32. A pass takes the ones that it names."""

    name: str
    fields: Mapping[str, Array]
    parameters: Mapping[str, float]
    steps: int = 1

    @property
    def shape(self) -> Shape:
        return shape_of(next(iter(self.fields.values())))

    def __str__(self) -> str:
        return f"the {self.shape[1]}x{self.shape[0]} scene '{self.name}'"


@dataclass(frozen=True)
class Conservation:
    """The sum of these fields grows only by the parameter `source`, once for each cell."""

    name: str
    fields: tuple[str, ...]
    source: str = ""


@dataclass(frozen=True)
class HostLoop:
    """The answer is Python that runs our `passes` over the `state` fields, through one `scratch` texture."""

    file: str
    passes: tuple[Pass, ...]
    state: tuple[str, ...]
    scratch: str
    plots: Mapping[str, tuple[str, str]]
    """For each title, a field and the numpy method that reduces it."""


@dataclass(frozen=True)
class Finale:
    """A whole run on the learner's own passes from the tasks that it `uses`."""

    model: type["Model"]
    settings: Mapping[str, float]
    uses: tuple["Task", ...]
    shape: Shape
    every: int
    picture: str
    """The field that makes each frame of the animation."""


@dataclass(frozen=True)
class Race:
    """The task is about speed. It is judged by counting loads, and timed beside the `previous` way only for show."""

    previous: tuple["Task", ...]
    most_loads: float = 0
    """For each cell and step, in the busiest workgroup. 0 is no limit."""
    steps: int = 1
    """How many one dispatch makes."""


@dataclass(frozen=True)
class Mistake:
    """Each of its `edits` is one way to make it: expressions of the solution, and what replaces them."""

    id: str
    edits: Sequence[Mapping[str, str]]
    message: str = ""
    """Empty if the tracer names this mistake by itself, in which case its edits may change any text."""
    fault: str = ""
    """What the tracer sees too, where that tells it from another mistake with the same output."""


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    scenes: Callable[[int], list[Scene]]
    """From a seed, the smallest first."""
    passes: tuple[Pass, ...] = ()
    loop: HostLoop | None = None
    conserved: tuple[Conservation, ...] = ()
    derived: tuple[Pass, ...] = ()
    """Passes that made some of the inputs. An answer may work those out afresh, and round differently."""
    finale: Finale | None = None
    race: Race | None = None
    slack: float = 0.0
    """Absolute error to allow beyond rounding, where GLSL's built-in functions are allowed some."""
    defaults: Mapping[str, float] = field(default_factory=dict)
    """The values that the brief quotes, which someone might type in place of a uniform."""
    grid: Grid = FOUR

    @cached_property
    def solution_folder(self) -> Path:
        return next(asset("solutions").glob(f"*/[0-9][0-9]_{self.id}"))

    @property
    def folder(self) -> Path:
        """Where it lives below exercises/ and solutions/."""
        return self.solution_folder.relative_to(asset("solutions"))

    @property
    def files(self) -> list[str]:
        return [self.loop.file] if self.loop else [step.shader.name for step in self.passes]

    @property
    def brief(self) -> Path:
        return asset("exercises") / self.folder / "README.md"

    def stub(self, file: str) -> Path:
        """The pristine copy. People edit the one in exercises/, even in a clone."""
        return self.solution_folder / "stub" / file

    @cached_property
    def data(self) -> dict[str, Any]:
        return _read_toml(self.solution_folder / "task.toml")

    @property
    def title(self) -> str:
        return str(self.data["title"])

    @property
    def version(self) -> int:
        return int(self.data["version"])

    @property
    def primer(self) -> str:
        """The page to read before it, if any."""
        return str(self.data.get("primer", ""))

    @property
    def equivalents(self) -> set[str]:
        """Mutated lines of the solution that are right too. task.toml gives the reason for each."""
        return {line for group in self.data.get("equivalents", []) for line in group["lines"]}

    @property
    def hints(self) -> list[str]:
        return list(self.data["hints"])

    @cached_property
    def mistakes(self) -> list[Mistake]:
        common = _read_toml(asset("solutions", "common.toml"))["mistakes"]
        chosen = [entry for entry in common if entry["id"] in self.data.get("common_mistakes", [])]
        return [Mistake(**entry) for entry in self.data["mistakes"] + chosen]


@dataclass(frozen=True)
class Chapter:
    id: str
    tasks: tuple[Task, ...]


def _read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
