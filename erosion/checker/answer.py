"""A learner's files, read at one moment, so that a save during a check cannot change what is judged."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from erosion.course.task import Task
from erosion.errors import InputError
from erosion.gpu.passes import Pass
from erosion.gpu.source import ShaderError, Source, as_text, load, read_bytes, read_text


class MissingAnswerError(InputError):
    """One of a task's files is not there."""


@dataclass(frozen=True)
class AnswerFile:
    path: Path
    data: bytes
    text: str
    loaded: Source | ShaderError | None
    """A shader with its includes. None for Python."""

    @classmethod
    def of(cls, path: Path, data: bytes, includes: Sequence[Path] = (), shader: bool = True) -> "AnswerFile":
        text = as_text(data)
        try:
            return cls(path, data, text, load(path, text, includes) if shader else None)
        except ShaderError as error:
            return cls(path, data, text, error)

    def source(self) -> Source:
        if isinstance(self.loaded, ShaderError):
            raise ShaderError(*self.loaded.problems)
        assert self.loaded
        return self.loaded


@dataclass(frozen=True)
class Answer:
    task: Task
    files: Mapping[str, AnswerFile]

    @property
    def digest(self) -> str:
        """Changes when any file does, or anything that one includes."""
        texts = [(f.text, f.loaded.text if isinstance(f.loaded, Source) else "") for f in self.files.values()]
        return hashlib.sha256(ascii(texts).encode()).hexdigest()

    @property
    def paths(self) -> set[Path]:
        """Its files, and those that they include."""
        sources = [file.loaded for file in self.files.values() if isinstance(file.loaded, Source)]
        included = {place.file for source in sources for place in source.places}
        return {*(file.path for file in self.files.values()), *map(Path, included)}

    @property
    def untouched(self) -> bool:
        return all(map(self.is_stub, self.files))

    def is_stub(self, name: str) -> bool:
        return self.files[name].text.split() == read_text(self.task.stub(name)).split()

    def sources(self) -> dict[Pass, Source]:
        return {step: self.files[step.shader.name].source() for step in self.task.passes}


def read_answer(task: Task, where: Path, includes: Sequence[Path] = ()) -> Answer:
    """`where` is the folder that holds the task's files, or the file itself if there is only one."""
    whole_folder = where.is_dir()
    if not whole_folder and len(task.files) > 1:
        raise InputError(f"{task.id} has several files ({', '.join(task.files)}). Name the folder that holds them.")
    files = {}
    for name in task.files:
        path = where / name if whole_folder else where
        try:
            files[name] = AnswerFile.of(path, read_bytes(path), includes, shader=not task.loop)
        except FileNotFoundError:
            raise MissingAnswerError(
                f"There is no file {path}. Check the name; in a workspace, `erosion init` restores it."
            ) from None
    return Answer(task, files)


def solution(task: Task) -> Answer:
    return read_answer(task, task.solution_folder)
