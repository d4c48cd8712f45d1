"""The folder of results: what is being graded, and each submission's marks as soon as they are known."""

import hashlib
import json
import re
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from erosion.errors import InputError
from erosion.files import write_atomically
from erosion.grading.marker import Mark

FORMAT = 1
_MANIFEST = "grading.json"


@dataclass(frozen=True)
class Entry:
    name: str
    learner: str
    notes: list[str]
    digest: str
    """Of its answers, the seed and the tasks. Empty if there is nothing to grade."""
    shard: int

    @property
    def slug(self) -> str:
        """A folder's name that is safe anywhere, and is this entry's alone."""
        if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", self.name):
            return self.name
        unique = hashlib.sha256(ascii(self.name).encode()).hexdigest()[:8]
        plain = re.sub(r"[^\w-]+", "-", self.name).strip("-")
        return f"{plain[:50] or 'learner'}.{unique}"


@dataclass(frozen=True)
class Book:
    folder: Path
    seed: int
    weights: dict[str, float]
    entries: list[Entry]
    """Of the whole class."""
    shards: list[int]
    """Those of them that this folder covers."""
    of: int

    @property
    def covered(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.shard in self.shards]

    def save(self) -> None:
        _write(self.folder / _MANIFEST, {name: value for name, value in asdict(self).items() if name != "folder"})

    @classmethod
    def load(cls, folder: Path) -> "Book | None":
        if not (folder / _MANIFEST).exists():
            return None
        try:
            kept = _read(folder / _MANIFEST)
            kept["entries"] = [Entry(**entry) for entry in kept["entries"]]
            return cls(folder, **kept)
        except (KeyError, TypeError, json.JSONDecodeError, UnicodeError):
            raise InputError(f"{folder / _MANIFEST} is damaged. Grade again, with another --out.") from None

    def feedback(self, entry: Entry) -> Path:
        return self.folder / "feedback" / entry.slug

    def _record(self, entry: Entry) -> Path:
        return self.folder / "marks" / f"{entry.slug}.json"

    def keep(self, entry: Entry, marks: dict[str, Mark], page: bytes, final: bool) -> None:
        """A mark that is not `final` was cut short beside other work, and is to be tried again alone."""
        write_atomically(self.feedback(entry) / "index.html", page)
        _write(
            self._record(entry),
            {"digest": entry.digest, "final": final, "marks": {k: asdict(m) for k, m in marks.items()}},
        )

    def marks(self, entry: Entry, final: bool = True) -> dict[str, Mark] | None:
        """None if it has yet to be marked as it now stands."""
        if not entry.digest:
            return {}
        try:
            kept = _read(self._record(entry))
            current = kept["digest"] == entry.digest and kept["final"] >= final
            return {task: Mark(**mark) for task, mark in kept["marks"].items()} if current else None
        except (OSError, KeyError, TypeError, AttributeError, json.JSONDecodeError, UnicodeError):
            return None


def seed_for(folder: Path, given: int | None) -> int:
    """Unless one is given: the one that this folder was begun with, or a fresh one that nobody can know."""
    earlier = Book.load(folder)
    if not earlier and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} has other files in it. Choose a new or an empty folder with --out.")
    return given if given is not None else earlier.seed if earlier else secrets.randbelow(2**63)


def merged(sources: Sequence[Path], folder: Path) -> Book:
    books = []
    for source in sources:
        if not (book := Book.load(source)):
            raise InputError(f"{source} holds no grades. Name the --out folders of `erosion grade --shard`.")
        books.append(book)
        if replace(book, folder=folder, shards=[]) != replace(books[0], folder=folder, shards=[]):
            raise InputError(
                f"{source} and {sources[0]} differ in their seed, tasks, weights or submissions. Grade them alike."
            )
    whole = replace(books[0], folder=folder, shards=sorted({shard for book in books for shard in book.shards}))
    if lacking := sorted(set(range(1, whole.of + 1)) - set(whole.shards)):
        raise InputError(f"Shard {lacking[0]} of {whole.of} is not among these. Add its folder.")
    seed_for(folder, whole.seed)
    whole.save()
    for book in books:
        for entry in (entry for entry in book.covered if entry.digest):
            marks = book.marks(entry)
            if marks is None:
                raise InputError(f"{book.folder} has not finished {entry.name}. Run that shard again.")
            whole.keep(entry, marks, (book.feedback(entry) / "index.html").read_bytes(), final=True)
    return whole


def forget_others(book: Book, earlier: Book | None) -> None:
    """A page that is left from a submission which has since gone must not be handed out."""
    current = {entry.slug for entry in book.covered if entry.digest}
    for entry in earlier.covered if earlier else ():
        if entry.slug not in current:
            shutil.rmtree(book.feedback(entry), ignore_errors=True)


def _write(path: Path, record: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, **record}, indent=1).encode())


def _read(path: Path) -> dict[str, Any]:
    record: dict[str, Any] = dict(json.loads(path.read_bytes()))
    if record.pop("format") > FORMAT:
        raise InputError(f"{path} is from a newer erosion. Upgrade, or grade again with another --out.")
    return record
