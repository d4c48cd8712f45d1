"""Holding outputs to the reference and to the conservation laws, and picking the case to show."""

import sys
from collections.abc import Mapping
from types import FrameType

import numpy as np

from erosion.checker.tolerance import Expectation
from erosion.checker.verdict import Case, Check, Comparison
from erosion.course.task import Conservation, Scene
from erosion.gpu.passes import DECLARED, Array, Pass
from erosion.models.grids import Grid

Outputs = Mapping[str, Array]
Trial = tuple[Expectation, Outputs]


def matches_reference(trials: list[Trial]) -> Check:
    failing = [(expected, got) for expected, got in trials if not expected.met_by(got)]
    if not failing:
        return Check("matches the reference", True)
    expected, got = failing[0]
    counts = {name: int(expected.wrong(name, got[name]).sum()) for name in expected.values}
    cells = expected.scene.shape[0] * expected.scene.shape[1]
    where = " and ".join(f"{name} is wrong in {count} of {cells} cells" for name, count in counts.items() if count)
    message = f"{where} on {expected.scene}. {len(failing)} of {len(trials)} scenes fail."
    return Check("matches the reference", False, message)


def conserves(law: Conservation, trials: list[Trial]) -> Check:
    name = f"{law.name} is conserved"
    outputs = [f"next_{field}" for field in law.fields]
    for expected, got in trials:
        scene = expected.scene
        before, after = total(law, scene.fields), total(law, {f: got[f"next_{f}"] for f in law.fields})
        allowed = sum(expected.tolerance[output].sum() for output in outputs)
        message = imbalance(law, scene, before, after, allowed)
        if message and np.isfinite(after).all():
            error = after - sum(expected.values[output] for output in outputs)
            y, x = np.unravel_index((error * np.sign(error.sum())).argmax(), error.shape)
            message += f" Cell ({x}, {y}) is furthest out, by {error[y, x]:+.3g}."
        if message:
            return Check(name, False, message)
    return Check(name, True)


def total(law: Conservation, fields: Mapping[str, Array]) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.sum([fields[name] for name in law.fields], axis=0, dtype="f8"))


def imbalance(law: Conservation, scene: Scene, before: Array, after: Array, allowed: float) -> str:
    """What to say if the total has changed by more than its source explains."""
    change = float(after.sum() - before.sum()) if np.isfinite(after).all() else np.nan
    supplied = scene.parameters[law.source] * before.size * scene.steps if law.source else 0.0
    if abs(change - supplied) <= allowed:
        return ""
    if np.isnan(change):
        return f"{law.name} is not conserved: on {scene} its total is not a number."
    what = (
        f"{abs(change):.4g} {'appeared' if change > 0 else 'vanished'}" if abs(change) > allowed else "none was added"
    )
    steps = "one step" if scene.steps == 1 else f"{scene.steps} steps"
    budget = f" ({law.source} accounts for {supplied:.4g}, which leaves {change - supplied:+.2g})" if law.source else ""
    return f"{law.name} is not conserved: {what} in {steps} on {scene}{budget}."


def smallest_case(step: Pass, grid: Grid, expected: Expectation, got: Outputs) -> Case:
    """The cell that is furthest out, and of those one clear of the edges if there is one."""
    scene = expected.scene
    error, wrong = np.zeros(scene.shape), np.zeros(scene.shape, bool)
    for name, values in expected.values.items():
        wrong |= expected.wrong(name, got[name])
        apart = np.nan_to_num(np.abs(got[name] - values), nan=1e300, posinf=1e300)
        error = np.maximum(error, apart.reshape(*scene.shape, -1).max(2))
    inner = np.zeros_like(wrong)
    inner[1:-1, 1:-1] = wrong[1:-1, 1:-1]
    y, x = np.unravel_index(np.where(inner if inner.any() else wrong, error, -1).argmax(), scene.shape)

    working = {}
    for name, values in _working(step, scene).items():
        if values.shape[:2] == scene.shape:
            working[name] = values[y, x].ravel().tolist()
        elif values.shape == (len(grid.steps), *scene.shape):
            working[name] = values[:, y, x].tolist()
    flat = [name for name, kind in step.inputs.items() if kind.channels == 1]
    return Case(
        scene=str(scene),
        x=int(x),
        y=int(y),
        neighbours=tuple(grid.steps),
        inputs={
            name: [float(scene.fields[name][y, x]), *grid.around(scene.fields[name])[:, y, x].tolist()] for name in flat
        },
        parameters={name: scene.parameters[name] for name in step.uniforms},
        working=working,
        expected={name: values[y, x].ravel().tolist() for name, values in expected.values.items()},
        got={name: got[name][y, x].ravel().tolist() for name in expected.values},
    )


def _working(step: Pass, scene: Scene) -> dict[str, Array]:
    """The arrays that the law, and any that it calls, name on the way. Taking them from frames spares it a list."""
    calls: list[dict[str, Array]] = []

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code in DECLARED:
            calls.append(
                {k: v for k, v in frame.f_locals.items() if isinstance(v, np.ndarray) and k not in step.inputs}
            )

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        step.reference(scene.fields, scene.parameters)
    finally:
        sys.setprofile(previous)
    # A law that repeats another has no one value for each name.
    return {} if scene.steps > 1 else {name: values for call in calls for name, values in call.items()}


def comparisons(trials: list[Trial]) -> list[Comparison]:
    """Pictures of the scene that shows most: one that fails, if any does, and is near 24 cells a side."""

    def rank(trial: Trial) -> tuple[bool, float]:
        return trial[0].met_by(trial[1]), float(np.abs(np.log(np.array(trial[0].scene.shape) / 24)).sum())

    expected, got = min(trials, key=rank)
    return [
        Comparison(name, str(expected.scene), values, got[name], expected.wrong(name, got[name]), expected.before(name))
        for name, values in expected.values.items()
    ]
