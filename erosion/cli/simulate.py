"""The commands that run a model: run and view."""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from erosion.errors import InputError, unknown
from erosion.gpu.passes import Pass
from erosion.models.catalogue import find_model
from erosion.models.parameters import resolve
from erosion.models.recipe import Recipe
from erosion.report.console import Screen, shown
from erosion.terrain.generate import valley
from erosion.terrain.heightmap import HeightMap

if TYPE_CHECKING:
    from erosion.runs.run import Outcome, Plan

_WORLD_SETTINGS = ("edges", "scale")


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} is '{text}', which is not a number. Write it like 0.25 or 2e-5.") from None


def _recipe(options: Namespace, mine: Collection[Pass], daring: bool = False) -> Recipe:
    kind, typed = find_model(options.model), dict(options.set)
    known = [*(parameter.name for parameter in kind.parameters), *_WORLD_SETTINGS]
    if stray := next((name for name in typed if name not in known), None):
        raise unknown("setting", stray, known)
    edges = typed.pop("edges", "open").lower()
    settings = kind.settings_for([step.name for step in mine]) | {k: _number(k, text) for k, text in typed.items()}
    scale = settings.pop("scale", None)
    values = resolve(kind.parameters, settings, daring)
    if options.terrain:
        from erosion.terrain.read import read_terrain

        terrain, seed = read_terrain(options.terrain, options.size), None
        for note in terrain.notes:
            Screen(stderr=True).say(note)
    else:
        terrain, seed = HeightMap(valley(options.size or (256, 256), options.seed)), options.seed
    return Recipe(kind, values, terrain, seed, edges, options.sea_level, scale)


def view(options: Namespace) -> int:
    from erosion.viewer.window import require_display

    require_display()
    if options.screenshot:
        from erosion.runs.folder import refuse_input

        refuse_input(options.terrain, [options.screenshot])
        if options.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"A screenshot is a picture. End {options.screenshot.name} with .png or .jpg.")
        if options.screenshot.exists() and not options.overwrite:
            raise InputError(
                f"{options.screenshot} is there already. Choose another name, or allow it with --overwrite."
            )
        _prove_writable(options.screenshot)
    from erosion.viewer.app import show
    from erosion.viewer.session import Local

    if not options.mine:
        recipe = _recipe(options, (), daring=True)
        return show(recipe, lambda device: Local(device, recipe), options.steps, options.screenshot)

    from erosion.checker.worker import Worker
    from erosion.learner.live import Live
    from erosion.learner.mine import written
    from erosion.learner.workspace import Workspace

    workspace = Workspace.here()
    with Worker() as worker:
        recipe = _recipe(options, written(workspace, find_model(options.model)), daring=True)
        return show(recipe, lambda device: Live(device, recipe, workspace, worker), options.steps, options.screenshot)


def _prove_writable(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=target.parent).close()


def run(options: Namespace) -> int:
    from erosion.learner import mine
    from erosion.learner.workspace import Workspace
    from erosion.models import strength
    from erosion.runs import events
    from erosion.runs.folder import RESULTS, refuse_input, run_folder
    from erosion.runs.run import Plan
    from erosion.terrain.write import check_export, outputs, write_terrain

    screen = Screen(stderr=options.json)
    files = mine.written(Workspace.here(), find_model(options.model)) if options.mine else {}
    recipe = _recipe(options, files)
    schedule = recipe.kind.schedule(recipe.values, [step.name for step in files])
    swapped = {step: file.source() for step, file in files.items() if step in schedule}
    if options.strength is None:
        grids = [(recipe.shape, recipe.kind.default_steps if options.steps is None else options.steps)]
    elif options.steps is None:
        grids = strength.plan(recipe.kind, recipe.shape, options.strength)
    else:
        raise InputError("Give --steps or --strength, not both.")
    results = [options.out / name for name in RESULTS] if options.out else []
    refuse_input(options.terrain, results + (outputs(options.export) if options.export else []))
    if options.export:
        if any(options.export.resolve().is_relative_to(result.resolve()) for result in results):
            raise InputError(f"The run writes {options.export} itself. Choose another name for --export.")
        check_export(options.export, recipe.terrain, options.overwrite)
        _prove_writable(options.export)
    if options.mine:
        screen.say(mine.whose(recipe.kind, recipe.values, files))

    with run_folder(options.out, options.overwrite) as (folder, draft):
        outcome = _carry_out(Plan(recipe, grids, options.every or 10, draft, swapped))
    if not options.json:
        _print_outcome(screen, recipe, outcome)
    screen.verbatim(f"Results are in {shown(folder)}", "bold")
    screen.say("Open index.html there to scrub through the run, or see final.png and animation.gif.")
    if options.export:
        with np.load(folder / "final.npz") as fields:
            note = write_terrain(options.export, fields["height"], recipe.terrain, options.overwrite)
        screen.verbatim(f"Exported {shown(options.export)}", "bold")
        screen.say(f"{note} Sediment still in flight is not in these heights; final.npz has it.".strip())
    if options.json:
        print(
            events.as_json(
                {"steps": outcome.steps, "ledger": outcome.ledger, "out": str(folder), "renderer": outcome.renderer}, 1
            )
        )
    return 0


def _carry_out(plan: "Plan") -> "Outcome":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    from erosion.runs.run import Run

    errors = Screen(stderr=True)
    bar = Progress(
        "eroding",
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
    )
    with bar, _running(plan) as call:
        job = bar.add_task("", total=1)
        while (done := call(Run.advance)) is not None:
            bar.update(job, completed=done)
        outcome: Outcome = call(Run.finish)
    return outcome


@contextmanager
def _running(plan: "Plan") -> Iterator[Callable[[Callable[..., Any]], Any]]:
    """A way to call a Run's methods. With a learner's shaders the Run is in the worker."""
    from erosion.checker import remote
    from erosion.checker.worker import Worker, time_limit
    from erosion.learner.mine import rehearse
    from erosion.runs.run import Run

    if not plan.swapped:
        run = Run(plan)
        yield lambda method: method(run)
        return
    seconds = time_limit() * remote.patience(plan.recipe.terrain.heights.size)
    with Worker() as worker:
        worker.call(rehearse, plan.recipe.kind, plan.swapped)
        worker.send(remote.create, Run, plan)
        worker.receive(seconds)

        def call(method: Callable[..., Any]) -> Any:
            worker.send(remote.invoke, method)
            return worker.receive(seconds)

        yield call


def _print_outcome(screen: Screen, recipe: Recipe, outcome: "Outcome") -> None:
    screen.say(
        f"{recipe.kind.name}: {outcome.steps} steps of {recipe.shape[1]}x{recipe.shape[0]} on {outcome.renderer}",
        "bold",
    )
    screen.verbatim(" " * 6 + "".join(f"{column:>14}" for column in next(iter(outcome.ledger.values()))), "dim")
    for name, row in outcome.ledger.items():
        screen.verbatim(
            f"{name:<6}" + "".join(f"{value:>14.{3 if column == 'residual' else 7}g}" for column, value in row.items())
        )
    screen.say("; ".join(f"{name} {value:.5g}" for name, value in outcome.readings.items()))
