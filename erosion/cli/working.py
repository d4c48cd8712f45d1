"""Carrying a long job through, with a progress bar. With a learner's shaders the job is in the worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from erosion.checker import remote
from erosion.checker.worker import Worker, time_limit
from erosion.learner import mine
from erosion.report.console import Screen
from erosion.runs.plan import Plan
from erosion.runs.replay import Replay
from erosion.runs.run import Run


def carry_out(title: str, plan: Plan, job: type[Run | Replay], arguments: tuple[Any, ...], *closing: object) -> Any:
    """Make the job from `arguments`, advance it to its end, and return what `finish(*closing)` does."""
    errors = Screen(stderr=True)
    columns = title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    with bar, _made(plan, job, arguments) as call:
        line = bar.add_task("", total=1)
        while (done := call(job.advance)) is not None:
            bar.update(line, completed=done)
        return call(job.finish, *closing)


@contextmanager
def _made(plan: Plan, job: Callable[..., object], arguments: tuple[Any, ...]) -> Iterator[Callable[..., Any]]:
    """A way to call the job's methods."""
    if not plan.swapped:
        made = job(*arguments)
        yield lambda method, *more: method(made, *more)
        return
    seconds = time_limit() * remote.patience(plan.recipe.cells)
    with Worker() as worker:
        worker.call(mine.rehearse, plan.recipe.kind, plan.swapped)
        worker.send(remote.create, job, *arguments)
        worker.receive(seconds)

        def call(method: Callable[..., Any], *more: object) -> Any:
            worker.send(remote.invoke, method, *more)
            return worker.receive(seconds)

        yield call
