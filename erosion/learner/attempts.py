"""Every version of an answer that was checked or replaced, as plain files."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from erosion.course.task import Task
from erosion.files import write_atomically
from erosion.learner.workspace import Workspace

_TIME = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)_([a-z]+)_[0-9a-f]{16}_(.+)")


@dataclass(frozen=True)
class Attempt:
    path: Path
    time: datetime
    outcome: str
    """passed, failed or unchecked, when it was first kept."""
    file: str


def _folder(workspace: Workspace, task: Task) -> Path:
    return workspace.records.folder / "attempts" / task.id


def history(workspace: Workspace, task: Task) -> list[Attempt]:
    """Oldest first."""
    named = ((path, _NAME.fullmatch(path.name)) for path in sorted(_folder(workspace, task).glob("*")))
    return [Attempt(path, datetime.strptime(m[1], _TIME).replace(tzinfo=UTC), m[2], m[3]) for path, m in named if m]


def _copy_of(workspace: Workspace, task: Task, name: str, data: bytes, outcome: str) -> tuple[Path, bool]:
    """Where this version is kept or would be, and whether it already is."""
    folder, ending = _folder(workspace, task), f"{hashlib.sha256(data).hexdigest()[:16]}_{name}"
    kept = next((path for path in folder.glob(f"*_{ending}") if path.read_bytes() == data), None)
    return kept or folder / f"{datetime.now(UTC).strftime(_TIME)}_{outcome}_{ending}", bool(kept)


def place_for(workspace: Workspace, task: Task, name: str, data: bytes, passed: bool) -> Path | None:
    """Where to keep this version, unless it is kept already."""
    path, kept = _copy_of(workspace, task, name, data, "passed" if passed else "failed")
    return None if kept else path


def replace_answer(workspace: Workspace, task: Task, name: str, source: Path) -> Path | None:
    """Put `source` in place of an answer, but only once a copy of that is safe. Returns the copy."""
    target, new = workspace.folder(task) / name, source.read_bytes()
    copy = None
    if target.exists() and (old := target.read_bytes()) != new:
        copy, _ = _copy_of(workspace, task, name, old, "unchecked")
        write_atomically(copy, old)
    write_atomically(target, new)
    return copy
