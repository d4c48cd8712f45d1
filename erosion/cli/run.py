"""The run command."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from erosion.checker import remote
from erosion.checker.worker import Worker, time_limit
from erosion.cli.world import recipe_from
from erosion.errors import InputError
from erosion.files import prove_writable
from erosion.learner import mine
from erosion.learner.workspace import Workspace
from erosion.models import strength
from erosion.models.catalogue import find_model
from erosion.models.recipe import Recipe
from erosion.report.console import Screen, shown
from erosion.runs import events
from erosion.runs.folder import RESULTS, refuse_input, run_folder
from erosion.runs.run import Outcome, Plan, Run
from erosion.terrain.write import check_export, outputs, write_terrain


def run(options: Namespace) -> int:
    screen = Screen(stderr=options.json)
    files = mine.written(Workspace.here(), find_model(options.model)) if options.mine else {}
    recipe = recipe_from(options, files)
    schedule = recipe.kind.schedule(recipe.values, [step.name for step in files])
    swapped = {step: file.source() for step, file in files.items() if step in schedule}
    if options.strength is None:
        grids = [(recipe.shape, recipe.kind.default_steps if options.steps is None else options.steps)]
    elif options.steps is None:
        grids = strength.plan(recipe.kind, recipe.shape, options.strength)
    else:
        raise InputError("Give --steps or --strength, not both.")
    _check_targets(options, recipe)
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


def _check_targets(options: Namespace, recipe: Recipe) -> None:
    """Refuse now whatever would be refused, or lost, after the run."""
    results = [options.out / name for name in RESULTS] if options.out else []
    refuse_input(options.terrain, results + (outputs(options.export) if options.export else []))
    if options.export:
        if any(options.export.resolve().is_relative_to(result.resolve()) for result in results):
            raise InputError(f"The run writes {options.export} itself. Choose another name for --export.")
        check_export(options.export, recipe.terrain, options.overwrite)
        prove_writable(options.export)


def _carry_out(plan: Plan) -> Outcome:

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
def _running(plan: Plan) -> Iterator[Callable[[Callable[..., Any]], Any]]:
    """A way to call a Run's methods. With a learner's shaders the Run is in the worker."""

    if not plan.swapped:
        run = Run(plan)
        yield lambda method: method(run)
        return
    seconds = time_limit() * remote.patience(plan.recipe.terrain.heights.size)
    with Worker() as worker:
        worker.call(mine.rehearse, plan.recipe.kind, plan.swapped)
        worker.send(remote.create, Run, plan)
        worker.receive(seconds)

        def call(method: Callable[..., Any]) -> Any:
            worker.send(remote.invoke, method)
            return worker.receive(seconds)

        yield call


def _print_outcome(screen: Screen, recipe: Recipe, outcome: Outcome) -> None:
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
