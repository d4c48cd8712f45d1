"""Grading a class."""

import random
from collections.abc import Iterator
from pathlib import Path

from erosion.bench.commands import EROSION, timed
from erosion.bench.figure import Figure
from erosion.bench.loop import novel
from erosion.checker.answer import solution
from erosion.checker.validate import with_edits
from erosion.course.catalogue import find_tasks

_WRONG = 0.3


def enrol(folder: Path, learners: int) -> None:
    """Every answer is code that no cache has seen, and three in ten make one of the known mistakes."""
    for number in range(learners):
        for task in find_tasks(["rivers"]):
            mistake = random.choice(task.mistakes)
            answer = (
                with_edits(task, mistake.edits[:1], bool(mistake.message))
                if random.random() < _WRONG
                else solution(task)
            )
            for name, file in answer.files.items():
                (path := folder / f"learner{number}" / "exercises" / task.folder / name).parent.mkdir(parents=True)
                path.write_text(novel(file.text), encoding="utf-8")


def measure(folder: Path) -> Iterator[Figure]:
    for learners in 3, 30:
        enrol(folder / f"class{learners}", learners)
        command = [*EROSION, "grade", f"class{learners}", "--only", "rivers", "--out", f"grades{learners}"]
        yield Figure("Grading the rivers chapter", f"{learners} submissions", timed(command, folder), "s")
