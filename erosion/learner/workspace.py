"""A folder of answers. Any folder with the course's exercises/ in it is one, a clone of this project too."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from erosion.assets import asset
from erosion.checker.answer import Answer, read_answer
from erosion.course.catalogue import CHAPTERS, TASKS, add_tasks
from erosion.course.task import EXTRA, Task
from erosion.errors import InputError
from erosion.files import write_atomically
from erosion.learner.records import Records

_MANIFEST = "supplied.json"


@dataclass
class Changes:
    added: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.records = Records(self.root / ".erosion")

    @classmethod
    def around(cls, start: Path) -> "Workspace | None":
        for folder in (start.resolve(), *start.resolve().parents):
            if any(any(folder.glob(f"exercises/[0-9][0-9]_{chapter.id}")) for chapter in CHAPTERS):
                return cls(folder)
        return None

    @classmethod
    def here(cls) -> "Workspace":
        if workspace := cls.around(Path.cwd()):
            return workspace
        raise InputError("This is not a workspace. Go to yours, or make one with `erosion init my-course`.")

    def load_extra(self) -> None:
        """The teacher's own tasks, if `init` has brought any."""
        if any(self.root.glob(f"{EXTRA}/*/task.py")):
            add_tasks(self.root / EXTRA)

    @property
    def includes(self) -> list[Path]:
        return [self.root / "shaders" / "include"]

    def folder(self, task: Task) -> Path:
        """Folder numbers may change between releases, so a folder that is already there wins."""
        usual = self.root / "exercises" / task.folder
        renumbered = () if usual.is_dir() else sorted(self.root.glob(f"exercises/*/[0-9][0-9]_{task.id}"))
        return next(iter(renumbered), usual)

    def answer(self, task: Task) -> Answer:
        return read_answer(task, self.folder(task), self.includes)

    def supply(self) -> Changes:
        """Add what is missing and refresh what nobody has edited. An edited file is never touched."""
        known = self.records.read(_MANIFEST, {"files": dict}).get("files", {})
        changes = Changes()
        for path, data in self._supplied():
            name = path.relative_to(self.root).as_posix()
            present = _digest(path.read_bytes()) if path.exists() else None
            if present not in (None, _digest(data), known.get(name)):
                changes.kept.append(path)
                continue
            if present != _digest(data):
                write_atomically(path, data)
                (changes.refreshed if present else changes.added).append(path)
            known[name] = _digest(data)
        self.records.write(_MANIFEST, {"files": known})
        return changes

    def _supplied(self) -> Iterator[tuple[Path, bytes]]:
        originals: dict[Path, Path] = {}
        for task in TASKS:
            folder = self.folder(task)
            originals |= {folder / task.brief.name: task.brief} | {
                folder / name: task.stub(name) for name in task.files
            }
            if task.own_law and not task.solution_folder.is_relative_to(self.root / EXTRA):
                home = task.solution_folder
                parts = [home / "task.py", home / "task.toml", task.brief, *home.glob("**/*.glsl")]
                originals |= {self.root / EXTRA / task.id / path.relative_to(home): path for path in parts}
        for pattern in "exercises/README.md", "exercises/primers/*/*.*", "shaders/include/*.glsl":
            originals |= {self.root / path.relative_to(asset()): path for path in sorted(asset().glob(pattern))}
        yield from ((path, original.read_bytes()) for path, original in originals.items())
        if not (self.root / "solutions").is_dir():  # A clone of the project has its own.
            from erosion.learner.starter import starter_files  # Slow to import, and only init needs it.

            yield from ((self.root / name, data) for name, data in starter_files())


def _digest(data: bytes) -> str:
    """Line ends do not count as an edit: git changes them unasked."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
