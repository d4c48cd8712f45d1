"""Knowing an answer's file by its name, whatever a browser, an editor or a learner has done to that."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from erosion.course.catalogue import TASKS

COPY = r"(?: ?\(\d+\)| copy(?: \d+)?| - copy)"
"""What is added to a name that is taken."""
_IN_A_CLONE = ("solutions", "tests", "shaders", "erosion")


@cache
def recognised(name: str) -> tuple[str, str] | None:
    """The course's name for the file, and whatever stands before that, such as its author's name."""
    if not (parts := re.fullmatch(rf"(?i)(.+?)(?:{COPY}|-\d)?(\.glsl|\.py)(?:\.txt)?", name)):
        return None
    fits = []
    for task in TASKS:
        for file in (file for file in task.files if file.endswith(parts[2].lower())):
            stems = "|".join([Path(file).stem, *[task.id] * (len(task.files) == 1)])
            if found := re.fullmatch(rf"(?i)(?:(.+?)[-_ ]+)??(?:{re.sub('[-_]', '[-_ ]?', stems)})", parts[1]):
                fits.append((file, found[1] or ""))
    return min(fits, key=lambda fit: len(fit[1]), default=None)


def answers_below(root: Path) -> Iterator[tuple[str, Path]]:
    """Not ours or a teacher's: those have their task.toml beside them, or are in a clone of the project."""
    for folder, below, files in os.walk(root):
        skipped = _IN_A_CLONE if {"solutions", "erosion"} <= set(below) else ()
        if "task.toml" in files or Path(folder).match("shaders/include"):
            below.clear()
            continue
        below[:] = sorted(name for name in below if name not in skipped)
        yield from ((found[0], Path(folder, name)) for name in sorted(files) if (found := recognised(name)))
