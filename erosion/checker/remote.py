"""An object that lives in the worker, because it runs a learner's shaders."""

from collections.abc import Callable
from typing import Any

_resident: list[Any] = []


def create(factory: Callable[..., object], *arguments: object) -> None:
    """A job. The new object takes the place of any earlier one."""
    _resident[:] = [factory(*arguments)]


def invoke(method: Callable[..., Any], *arguments: object) -> Any:
    """A job: call one of its class's methods on it."""
    return method(_resident[0], *arguments)


def patience(cells: int) -> float:
    """How many time limits a job on a grid of this size may take."""
    return 2 + cells / 250_000
