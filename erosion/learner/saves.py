"""Noticing that an answer has been saved.

This compares contents, and uses neither file events nor times. So it sees a save in place, a rename over
the file, a delete and create, and a mount that sends no events or keeps coarse times, all in one way.
"""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from erosion.checker.answer import Answer
from erosion.course.task import Task
from erosion.errors import InputError
from erosion.gpu.source import read_bytes
from erosion.learner.workspace import Workspace

POLL = 0.01
_SETTLE = 0.004
_EMPTY_GRACE = 0.4
"""An editor may empty or remove a file for a moment before it writes it."""
_SWEEP = 0.4


class Saves:
    """Looks at the files of the tasks in `focus` on every call, and at all the others now and then."""

    def __init__(self, workspace: Workspace, tasks: Sequence[Task]) -> None:
        self._workspace = workspace
        self._digests: dict[Task, str] = {}
        self._contents: dict[Task, dict[Path, bytes]] = {}
        self._swept = time.monotonic()
        for task in tasks:
            self._reread(task)

    def changed(self, focus: Iterable[Task]) -> Task | None:
        """A task whose answer differs from when it was last returned."""
        suspects = [task for task in focus if self._contents[task] != _read(self._contents[task])]
        if time.monotonic() > self._swept + _SWEEP:
            suspects += self._digests
        for task in suspects:
            self._settle(task)
            if self._digests[task] != self._reread(task):
                return task
        if len(suspects) >= len(self._digests):
            self._swept = time.monotonic()
        return None

    def _settle(self, task: Task) -> None:
        deadline = time.monotonic() + _EMPTY_GRACE
        before, now = self._contents[task], _read(self._contents[task])
        while now != self._contents[task] and time.monotonic() < deadline and (now != before or not all(now.values())):
            time.sleep(_SETTLE)
            before, now = now, _read(now)

    def _reread(self, task: Task) -> str:
        try:
            answer: Answer | None = self._workspace.answer(task)
        except (InputError, OSError):
            answer = None
        paths = answer.paths if answer else [self._workspace.folder(task) / name for name in task.files]
        self._contents[task] = _read(paths)
        self._digests[task] = answer.digest if answer else ""
        return self._digests[task]


def _read(paths: Iterable[Path]) -> dict[Path, bytes]:
    contents = {}
    for path in paths:
        try:
            contents[path] = read_bytes(path)
        except OSError:
            contents[path] = b""
    return contents
