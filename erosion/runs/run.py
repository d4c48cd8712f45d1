"""Running a model to its end, a little at a time, and saving what it made."""

import importlib.metadata
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from erosion.checker.traced import guarded
from erosion.errors import InputError
from erosion.gpu.device import headless
from erosion.gpu.passes import Pass, Shape
from erosion.gpu.source import Source
from erosion.gpu.textures import GLEngine
from erosion.models.model import Ledger, Model
from erosion.models.recipe import Recipe
from erosion.models.strength import stages
from erosion.report.animation import data_url, encoded, gif
from erosion.report.html import render
from erosion.runs import events
from erosion.viewer.stills import Stills, before_and_after

MAX_FRAMES = 41
_FRAME, _STILL = (780, 520), (1200, 800)
_BATCH, _LEARNERS_BATCH = 80_000_000, 8_000_000
"""Cell-steps between two looks at the clock, the keyboard and the progress bar."""


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    grids: list[tuple[Shape, int]]
    every: int
    folder: Path
    swapped: Mapping[Pass, Source]


@dataclass(frozen=True)
class Outcome:
    steps: int
    ledger: Ledger
    readings: dict[str, float]
    renderer: str


class Run:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.device = plan, headless()
        self.model = plan.recipe.model(GLEngine(self.device, guarded(self.device, plan.swapped)))
        self._stills = Stills(plan.recipe.shape)
        self._stills.take_in(self.model)
        self._frames = [(0, self._stills.landscape(_FRAME), self.model.ledger())]
        self._progress = self._stepping()
        recipe = plan.recipe
        events.append(
            plan.folder, 0, "start", format=events.FORMAT, release=importlib.metadata.version("erosion"),
            model=recipe.kind.name, seed=recipe.seed, size={"x": recipe.shape[1], "y": recipe.shape[0]},
            parameters=dict(recipe.values), edges=recipe.edges, sea_level=recipe.sea_level,
            scale=self.model.ground.scale, mine=[step.name for step in plan.swapped] or None,
            renderer=self.device.renderer,
        )  # fmt: skip
        events.append(plan.folder, 0, "ledger", ledger=self._frames[0][2])

    def advance(self) -> float | None:
        """Do a little more. Returns the share that is done, or None when nothing is left."""
        with self.device:
            return next(self._progress, None)

    def _stepping(self) -> Iterator[float]:
        plan = self.plan
        batch = _LEARNERS_BATCH if plan.swapped else _BATCH
        last = sum(steps for _, steps in plan.grids)
        work, done = sum(rows * columns * steps for (rows, columns), steps in plan.grids), 0
        frame_every = plan.every * max(1, -(-last // (plan.every * (MAX_FRAMES - 1))))
        for model, steps in stages(self.model, plan.recipe.world, plan.grids):
            stills = self._stills if model is self.model else Stills(model.ground.shape)
            cells, end = model.ground.start.size, model.state.steps + steps
            while (now := model.state.steps) < end:
                count = min(end - now, plan.every - now % plan.every, max(1, batch // cells))
                model.step(count)
                model.engine.wait()
                now, done = now + count, done + count * cells
                if now % plan.every == 0 or now == last:
                    self._record(model, stills if now % frame_every == 0 or now == last else None)
                yield done / work

    def _record(self, model: Model, stills: Stills | None) -> None:
        ledger = model.ledger()
        if not all(np.isfinite(row["held"]) for row in ledger.values()):
            advice = (
                "`erosion check --all` or `erosion view --mine` will show why."
                if self.plan.swapped
                else "Use gentler parameters."
            )
            raise InputError(f"The run blew up: by step {model.state.steps} it holds NaN or infinity. {advice}")
        events.append(self.plan.folder, model.state.steps, "ledger", ledger=ledger)
        if stills:
            stills.take_in(model)
            self._frames.append((model.state.steps, stills.landscape(_FRAME), ledger))

    def finish(self) -> Outcome:
        model, folder = self.model, self.plan.folder
        self._save_fields()
        self._stills.landscape(_STILL).save(folder / "final.png", compress_level=3)
        self._stills.map().save(folder / "map.png", compress_level=3)
        before_and_after(self._frames[0][1], self._frames[-1][1]).save(folder / "before-after.png", compress_level=3)
        (folder / "animation.gif").write_bytes(gif([image for _, image, _ in self._frames]))
        frames = [
            {"step": step, "image": data_url(encoded(image, "jpeg"), "jpeg"), "ledger": ledger}
            for step, image, ledger in self._frames
        ]
        (folder / "index.html").write_bytes(
            render("run.html", model=model.name, shape=model.ground.shape, frames=frames)
        )
        events.append(folder, model.state.steps, "end", white=self._save_masks())
        return Outcome(model.state.steps, self._frames[-1][2], model.readings(), self.device.renderer)

    def _save_fields(self) -> None:
        """As numpy.savez would, but with only one field in memory at a time."""
        with zipfile.ZipFile(self.plan.folder / "final.npz", "w") as archive:
            for name in self.model.field_names:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                    np.save(file, np.ma.filled(self.model.array(name), np.nan))

    def _save_masks(self) -> dict[str, float]:
        """Returns the amount that white stands for in each."""
        (self.plan.folder / "masks").mkdir()
        white = {}
        for name, mask in self.model.masks():
            amounts = mask.clip(0)
            white[name] = float(amounts.max())
            amounts *= 65535 / (white[name] or 1)
            image = Image.fromarray(amounts.round(out=amounts).astype("u2"))
            image.save(self.plan.folder / "masks" / f"{name}.png", compress_level=1)
        return white
