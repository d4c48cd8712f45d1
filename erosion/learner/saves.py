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

POLL = 0.015
_SETTLE = 0.004
_EMPTY_GRACE = 0.4
"""An editor may empty or remove a file for a moment before it writes it."""
_SWEEP = 1.0
"""How often to resolve includes afresh, in case one that was missing has appeared."""


class Saves:
    def __init__(self, workspace: Workspace, tasks: Sequence[Task]) -> None:
        self._workspace = workspace
        self._digests: dict[Task, str] = {}
        self._contents: dict[Task, dict[Path, bytes]] = {}
        self._unswept: list[Task] = []
        self._swept = time.monotonic()
        for task in tasks:
            self._reread(task)

    def changed(self) -> list[Task]:
        """The tasks whose answers differ from when this was last called."""
        now = _read({path for contents in self._contents.values() for path in contents})
        suspects = [task for task, contents in self._contents.items() if not contents.items() <= now.items()]
        if time.monotonic() > self._swept + _SWEEP:
            self._unswept, self._swept = list(self._digests), time.monotonic()
        for task in suspects:
            self._settle(task)
        # One task a call, so that a sweep never holds up a verdict.
        suspects += [self._unswept.pop()] if self._unswept and not suspects else []
        return [task for task in suspects if self._digests[task] != self._reread(task)]

    def _settle(self, task: Task) -> None:
        deadline = time.monotonic() + _EMPTY_GRACE
        before, now = self._contents[task], _read(self._contents[task])
        while time.monotonic() < deadline and (now != before or not all(now.values())):
            time.sleep(_SETTLE)
            before, now = now, _read(now)

    def _reread(self, task: Task) -> str:
        try:
            answer: Answer | None = self._workspace.answer(task)
        except (InputError, OSError):
            answer = None
        paths = answer.paths if answer else [self._workspace.folder(task) / name for name in task.files]
        # What was judged, not what is there a moment later, or a save between the two would be missed.
        self._contents[task] = _read(paths) | {
            file.path: file.data for file in (answer.files.values() if answer else ())
        }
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
