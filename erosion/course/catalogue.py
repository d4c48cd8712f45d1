"""Every chapter in order, and finding tasks by the names that people type."""

import re
from collections.abc import Sequence
from pathlib import Path

from erosion.assets import asset
from erosion.course import lakes, memory, planet, rivers, speed, spring
from erosion.course.task import Task
from erosion.errors import unknown

CHAPTERS = (rivers.CHAPTER, spring.CHAPTER, memory.CHAPTER, speed.CHAPTER, lakes.CHAPTER, planet.CHAPTER)
TASKS = tuple(task for chapter in CHAPTERS for task in chapter.tasks)


def _key(name: str) -> str:
    """move-water, moveWater, move_water.glsl and exercises/01_rivers/03_move-water/ are all the same."""
    return re.sub(r"^\d+_|[-_ ]", "", Path(name).stem.lower())


def primers() -> dict[str, Path]:
    """The folders of the pages that come before a task, by name."""
    return {task.primer: asset("exercises", "primers", task.primer) for task in TASKS if task.primer}


def find_task(name: str, also: Sequence[str] = ()) -> Task:
    """`also` lists whatever else the caller would have accepted, for the error."""
    by_key = {_key(file): task for task in TASKS for file in task.files} | {_key(task.id): task for task in TASKS}
    if _key(name) in by_key:
        return by_key[_key(name)]
    raise unknown("task", name, [*(task.id for task in TASKS), *also])


def find_tasks(names: Sequence[str]) -> list[Task]:
    """Each name is a task or a chapter."""
    chapters = {chapter.id: chapter.tasks for chapter in CHAPTERS}
    found = (chapters.get(_key(name)) or [find_task(name, list(chapters))] for name in names)
    return list(dict.fromkeys(task for tasks in found for task in tasks))
