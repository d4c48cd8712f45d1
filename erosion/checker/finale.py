"""A whole run on the learner's own passes.

Long runs are chaotic, so no cell-by-cell comparison holds at the end. They are checked in lock step
instead: at a few steps, the reference is given each pass's real inputs and must give its real outputs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from erosion.checker import compare
from erosion.checker.answer import Answer
from erosion.checker.tolerance import expect
from erosion.checker.traced import guarded
from erosion.checker.verdict import Check, Verdict
from erosion.checker.worker import Worker
from erosion.course.task import Finale, Scene
from erosion.gpu.device import headless
from erosion.gpu.engine import Field
from erosion.gpu.passes import Array, Pass, Shape
from erosion.gpu.source import Source
from erosion.gpu.textures import GLEngine
from erosion.models.model import Ledger, Model
from erosion.models.parameters import resolve
from erosion.terrain.generate import valley
from erosion.terrain.ground import World

_LEDGER_TOLERANCE = 1e-5
_SAMPLES = 3


@dataclass
class _Run:
    samples: list[tuple[Pass, Scene, dict[str, Array]]] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    frames: list[Array] = field(default_factory=list)


class _Sampler(GLEngine):
    """While `label` is set, keeps the inputs and outputs of the learner's passes."""

    label = ""
    samples: list[tuple[Pass, Scene, dict[str, Array]]]

    def run(self, step: Pass, fields: Mapping[str, Field], parameters: Mapping[str, float]) -> dict[str, Field]:
        outputs = super().run(step, fields, parameters)
        if self.label and step.name in self.swapped:
            scene = Scene(self.label, {name: fields[name].read() for name in step.inputs}, dict(parameters))
            self.samples.append((step, scene, {name: output.read() for name, output in outputs.items()}))
        return outputs


def _play(
    kind: type[Model],
    values: Mapping[str, float],
    sources: Mapping[Pass, Source],
    shape: Shape,
    every: int,
    picture: str,
    seed: int,
) -> _Run:
    """Runs in the worker."""
    run = _Run()
    with headless():
        engine = _Sampler(headless(), guarded(headless(), sources))
        engine.samples = run.samples
        model = kind(engine, World(valley(shape, seed)), values)
        sampled = np.linspace(0, kind.default_steps, _SAMPLES + 1).round()[1:]
        for number in range(kind.default_steps + 1):
            engine.label = f"step {number} of the run" if number in sampled else ""
            model.step(min(number, 1))
            run.ledgers.append(model.ledger())
            if number % every == 0:
                # The outer ring is where water leaves, and is shaded as if the map wrapped.
                colour = np.nan_to_num(model.field(picture).read()[1:-1, 1:-1, :3])
                run.frames.append((255 * colour.clip(0, 1)).round().astype("u1"))
    return run


def judge_finale(worker: Worker, finale: Finale, answers: Sequence[Answer], seed: int, verdict: Verdict) -> None:
    """Each of `answers` has already passed by itself."""
    owners = {step: answer for answer in answers for step in answer.task.passes}
    sources = {step: answer.files[step.shader.name].source() for step, answer in owners.items()}
    values = resolve(finale.model.parameters, finale.settings)
    run = worker.call(_play, finale.model, values, sources, finale.shape, finale.every, finale.picture, seed)
    verdict.frames = run.frames
    verdict.checks += [_balances(name, run.ledgers) for name in run.ledgers[0]]

    name = "keeps in step with the reference"
    for step, scene, outputs in run.samples:
        task = owners[step].task
        with np.errstate(all="ignore"):
            expected = expect(task, step, scene)
            if not expected.met_by(outputs):
                message = f"{task.id} is at fault. It passes on its own scenes, but goes wrong at {scene.name}."
                verdict.checks.append(Check(name, False, message))
                verdict.case = compare.smallest_case(step, task.grid, expected, outputs)
                verdict.comparisons = compare.comparisons([(expected, outputs)])
                return
    verdict.checks.append(Check(name, True))


def _balances(name: str, ledgers: list[Ledger]) -> Check:
    for number, ledger in enumerate(ledgers):
        row = ledger[name]
        if not abs(row["residual"]) <= _LEDGER_TOLERANCE * (abs(row["start"]) + row["added"]):
            what = f"{abs(row['residual']):.4g} had {'vanished' if row['residual'] > 0 else 'appeared'}"
            message = f"{name} is not conserved: by step {number}, {what}, with {row['held']:.4g} on the map."
            return Check(f"{name} is conserved", False, message)
    return Check(f"{name} is conserved", True)
