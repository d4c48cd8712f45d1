"""A submission's answers. Nothing else in it is read, and nothing outside it."""

import hashlib
import os
from collections import defaultdict
from pathlib import Path

from erosion.checker.answer import Answer, AnswerFile, MissingAnswerError
from erosion.course.task import EXTRA, Task
from erosion.gpu.source import read_bytes
from erosion.grading.unpack import is_ignored
from erosion.learner.workspace import Workspace

_NOT_THEIRS = ("solutions", "stub", "tests", "shaders", "erosion", EXTRA)
"""A clone of this project is a workspace too, and these hold files with the answers' names."""


class Answers:
    def __init__(self, root: Path) -> None:
        self._workspace, self._by_name = Workspace(root), defaultdict(list)
        self.root = self._workspace.root
        for folder, below, files in os.walk(self.root):
            below[:] = sorted(name for name in below if not is_ignored(name) and name not in _NOT_THEIRS)
            for name in files:
                self._by_name[name.lower()].append(Path(folder, name))

    def read(self, task: Task) -> Answer:
        files = {}
        for name in task.files:
            path = self._path(task, name)
            try:
                data = read_bytes(path)
            except OSError as error:
                raise MissingAnswerError(f"{name} cannot be read ({error.strerror}).") from None
            files[name] = AnswerFile.of(path, data, task, self._workspace.includes, self.root)
        return Answer(task, files)

    def _path(self, task: Task, name: str) -> Path:
        """Where `init` put it or, failing that, the only file of that name."""
        usual = self._workspace.folder(task) / name
        found = [usual] if usual.is_file() else [path for path in self._by_name[name] if path.is_file()]
        if not found:
            raise MissingAnswerError(f"{name} is not in the submission.")
        if found[1:]:
            places = ", ".join(path.relative_to(self.root).as_posix() for path in found[:5])
            raise MissingAnswerError(
                f"There are {len(found)} files called {name}, and none where it belongs: {places}."
            )
        if not found[0].resolve().is_relative_to(self.root):
            raise MissingAnswerError(f"{name} is a link to something outside the submission.")
        return found[0]

    def digest(self, tasks: list[Task]) -> str:
        """Changes when anything that could change a mark for these tasks does."""
        parts = []
        used = [earlier for task in tasks if task.finale for earlier in task.finale.uses]
        for task in dict.fromkeys([*tasks, *used]):
            try:
                parts.append(self.read(task).digest)
            except MissingAnswerError as error:
                parts.append(str(error))
        return hashlib.sha256(ascii(parts).encode()).hexdigest()
