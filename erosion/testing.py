"""What a workspace's test_course.py calls."""

from functools import cache
from pathlib import Path

from erosion.checker.checker import Checker
from erosion.checker.shaders import Options
from erosion.checker.worker import Worker
from erosion.course.catalogue import TASKS, find_task
from erosion.errors import ErosionError
from erosion.learner.marking import mark
from erosion.learner.workspace import Workspace
from erosion.report.machine import explanation


def task_ids(workspace: Path) -> list[str]:
    Workspace(workspace).load_extra()
    return [task.id for task in TASKS]


@cache
def _checker() -> Checker:
    return Checker(Worker(), Options())


def failure(workspace: Path, task: str) -> str:
    """What is wrong with the answer, or "" if it passes."""
    try:
        return explanation(mark(_checker(), Workspace(workspace), find_task(task)))
    except ErosionError as error:
        return str(error)
