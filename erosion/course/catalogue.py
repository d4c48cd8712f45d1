"""Every chapter in order, and finding tasks by the names that people type."""

import re
from collections.abc import Sequence
from pathlib import Path

from erosion.assets import asset
from erosion.course import lakes, memory, planet, rivers, speed, spring
from erosion.course.extra import load_tasks
from erosion.course.task import EXTRA, Task
from erosion.errors import InputError, unknown

CHAPTERS = (rivers.CHAPTER, spring.CHAPTER, memory.CHAPTER, speed.CHAPTER, lakes.CHAPTER, planet.CHAPTER)
TASKS = [task for chapter in CHAPTERS for task in chapter.tasks]
"""Ours, and then any that `add_tasks` has loaded."""
_OURS = len(TASKS)


def _key(name: str) -> str:
    """move-water, moveWater, move_water.glsl and exercises/01_rivers/03_move-water/ are all the same."""
    return re.sub(r"^\d+_|[-_ ]", "", Path(name.strip()).stem.lower())


def add_tasks(folder: Path) -> None:
    """A teacher's own. They take the place of any loaded before."""
    del TASKS[_OURS:]
    for task in load_tasks(folder):
        taken = {_key(name) for each in TASKS for name in (each.id, *each.files)} | {EXTRA, *(c.id for c in CHAPTERS)}
        if clash := next((name for name in (task.id, *task.files) if _key(name) in taken), None):
            raise InputError(
                f"The name {clash}, in {task.solution_folder}, is another task's or a chapter's. Choose another."
            )
        TASKS.append(task)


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
    chapters = {chapter.id: list(chapter.tasks) for chapter in CHAPTERS} | (
        {EXTRA: TASKS[_OURS:]} if TASKS[_OURS:] else {}
    )
    found = (chapters.get(_key(name)) or [find_task(name, list(chapters))] for name in names)
    return list(dict.fromkeys(task for tasks in found for task in tasks))
