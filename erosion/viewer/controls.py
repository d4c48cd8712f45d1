"""What the person at the window has asked for."""

from dataclasses import dataclass, field

from erosion.models.parameters import Parameter
from erosion.viewer.camera import Camera
from erosion.viewer.session import LANDSCAPE, Orders, Sight
from erosion.viewer.timeline import Stroke

_MOST_AHEAD = 12
"""Steps that playing may ask for at once, so that a slow machine plays slowly and still answers."""


@dataclass
class Controls:
    parameters: tuple[Parameter, ...]
    values: dict[str, float]
    seed: int | None
    end: int
    """Where playing pauses by itself."""
    playing: bool = True
    speed: float = 30
    """Steps a second."""
    goal: float = 0
    branch: bool = True
    restarts: int = 0
    lens: str = LANDSCAPE
    cell: tuple[int, int] | None = None
    raining: bool = False
    brushable: bool = True
    camera: Camera = field(default_factory=Camera)
    strokes: list[Stroke] = field(default_factory=list)

    def pass_time(self, seconds: float, sight: Sight) -> None:
        step, self.goal = sight.step, max(self.goal, sight.earliest)
        if self.playing:
            limit = self.end if int(self.goal) < self.end else float("inf")
            self.goal = min(self.goal + self.speed * seconds, max(self.goal, step + _MOST_AHEAD), limit)
            self.playing, self.branch = self.goal != limit, True

    def orders(self) -> Orders:
        strokes, self.strokes = tuple(self.strokes), []
        return Orders(
            dict(self.values), self.seed, int(self.goal), self.branch, self.restarts, strokes, self.lens, self.cell
        )

    def toggle_play(self) -> None:
        self.playing = not self.playing

    def seek(self, step: int) -> None:
        self.playing, self.goal, self.branch = False, max(0, step), False

    def single_step(self) -> None:
        self.playing, self.goal, self.branch = False, int(self.goal) + 1, True

    def restart(self) -> None:
        self.restarts += 1
        self.goal, self.playing = 0, self.end > 0

    def new_seed(self) -> None:
        if self.seed is not None:
            self.seed += 1
            self.restart()

    def recover(self, sight: Sight) -> None:
        """Back to just before a parameter left its safe range, with the usual value in its place."""
        if sight.unsafe_from is not None:
            self.values |= {p.name: p.default for p in self.parameters if self.values[p.name] > p.high}
            self.seek(sight.unsafe_from)

    def toggle_map(self) -> None:
        self.camera = Camera(flat=not self.camera.flat)

    def next_lens(self, sight: Sight) -> None:
        names = [name.lower() for name in sight.lens_names]
        self.lens = names[(names.index(self.lens.lower()) + 1) % len(names)]

    def toggle_brush(self) -> None:
        self.raining = self.brushable and not self.raining
