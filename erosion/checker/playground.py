"""Running the primer's shader, or any like it, with nothing to get right."""

from typing import Annotated

import numpy as np

from erosion.checker import jobs
from erosion.checker.answer import AnswerFile
from erosion.checker.shaders import rejected, rule_checks
from erosion.checker.verdict import Verdict
from erosion.checker.worker import Worker
from erosion.course.task import Scene
from erosion.gpu.passes import Array, Real, gather
from erosion.gpu.source import ShaderError

SCENE = Scene("playground", {"height": np.arange(12, dtype="f4").reshape(3, 4) / 10}, {"gain": 2.0})


@gather("exercises/primers/glsl/playground.glsl")
def playground(height: Real, *, gain: float) -> Annotated[Real, "result"]:
    return gain * height


def play(worker: Worker, file: AnswerFile, cell: tuple[int, int]) -> tuple[Verdict, Array | None]:
    """The rules that it broke and what it printed, and its result if it ran."""
    verdict = Verdict(file.path.name)
    try:
        run = worker.call(jobs.run_shader, playground, file.source(), [SCENE])
    except ShaderError as error:
        verdict.checks = rejected(error)
        return verdict, None
    verdict.checks = rule_checks(run.faults)
    if run.prints:
        verdict.printed = worker.call(jobs.printed, playground, file.source(), SCENE, cell)
        verdict.printed_from = f"cell {cell}"
    return verdict, run.outputs[0]["result"]
