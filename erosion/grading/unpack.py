"""Copying what learners handed in to a plain tree of folders. Each zip becomes a folder of the same name."""

import os
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from erosion.errors import InputError

_IGNORED = {"__macosx", "__pycache__", "venv", "node_modules", "erosion-runs", "site-packages"}
"""Folders that hold no answer. Nor do those whose names begin with a dot."""
_LARGEST_FILE = 2**20
"""No answer is nearly as large. A larger file is kept by its name alone."""
_MOST_BYTES, _MOST_FILES, _DEEPEST, _DEEPEST_ZIP = 2**31, 200_000, 24, 3
_OTHER_ARCHIVES = (".7z", ".rar", ".gz", ".tgz", ".tar")
_CANVAS = re.compile(r"(.+?)(?:_late)?(_\d+)_\d+_([^.].*)", re.IGNORECASE)
"""A learner's name and number, then a file's. Canvas puts the whole class's files side by side."""


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() in _IGNORED


class Unpacker:
    """One that goes past the limits, or cannot be read, leaves an empty folder and a line in `troubles`."""

    def __init__(self, skip: set[Path]) -> None:
        self._skip = skip
        self.troubles: dict[Path, str] = {}
        self._files = self._bytes = 0

    def copy(self, source: Path, target: Path, depth: int = 0, zips: int = 0) -> None:
        before = self._files, self._bytes
        try:
            teachers = depth <= 1 and (source.is_dir() or source.suffix.lower() == ".zip")
            if source.is_symlink() and not teachers:
                target.symlink_to(source.readlink())
            elif source.is_dir():
                self._folder(source, target, depth, zips)
            elif source.is_file():
                self._file(source, target, depth, zips)
        except (InputError, OSError) as error:
            self._files, self._bytes = before
            self.troubles[target] = str(getattr(error, "strerror", None) or error)
            shutil.rmtree(target, ignore_errors=True)
            with suppress(OSError):
                target.mkdir()

    def _folder(self, source: Path, target: Path, depth: int, zips: int) -> None:
        target.mkdir(exist_ok=True)
        for entry in sorted(source.iterdir()) if depth < _DEEPEST else ():
            if _is_ignored(entry.name) or entry in self._skip:
                continue
            place = target / entry.name
            if entry.is_file() and (named := _CANVAS.fullmatch(entry.name)):
                owner = target / (named[1] + named[2])
                owner.mkdir(exist_ok=True)
                place = owner / (entry.name if (owner / named[3]).exists() else named[3])
            if not depth:
                self._files = self._bytes = 0
            self.copy(entry, place, depth + 1, zips)

    def _file(self, source: Path, target: Path, depth: int, zips: int) -> None:
        kind, size = source.suffix.lower(), source.stat().st_size
        if kind in _OTHER_ARCHIVES:
            raise InputError("only folders and zips are opened")
        if kind == ".zip" or (not kind and zipfile.is_zipfile(source)):
            if zips == _DEEPEST_ZIP:
                raise InputError(f"it is more than {_DEEPEST_ZIP} zips deep")
            opened = target.with_name(f".{os.urandom(8).hex()}")
            try:
                self._open(source, opened)
                self._folder(opened, target, depth, zips + 1)
            finally:
                shutil.rmtree(opened, ignore_errors=True)
        elif size > _LARGEST_FILE:
            target.touch()
        else:
            self._spend(0 if zips else 1, 0 if zips else size)
            shutil.copyfile(source, target)

    def _spend(self, files: int, size: int) -> None:
        if self._files + files > _MOST_FILES or self._bytes + size > _MOST_BYTES:
            raise InputError(f"it comes to over {_MOST_FILES:,} files or {_MOST_BYTES // 2**30} GB")
        self._files, self._bytes = self._files + files, self._bytes + size

    def _open(self, archive: Path, into: Path) -> None:
        """Only what could be an answer, an include or another zip, and never outside `into`."""
        try:
            with zipfile.ZipFile(archive) as source:
                wanted = {}
                for member in source.infolist():
                    parts = [part for part in _name(member).split("/") if part not in ("", ".")]
                    if parts and not any(_is_ignored(part) or ":" in part for part in parts):
                        wanted[into.joinpath(*parts)] = member
                read = {m for m in wanted.values() if m.file_size <= _LARGEST_FILE or _name(m).lower().endswith(".zip")}
                if any(member.flag_bits & 1 for member in read):
                    raise InputError("its zip has a password")
                self._spend(len(wanted), sum(member.file_size for member in read))
                into.mkdir()
                for path, member in wanted.items():
                    folder = _name(member).endswith("/")
                    (path if folder else path.parent).mkdir(parents=True, exist_ok=True)
                    if not folder:
                        path.write_bytes(source.read(member) if member in read else b"")
        except (MemoryError, InputError):
            raise
        except Exception as error:  # zipfile has many kinds, for damage and for other methods of compression.
            raise InputError(f"its zip cannot be opened ({error})") from None


def _name(member: zipfile.ZipInfo) -> str:
    """Info-ZIP and macOS write UTF-8 without saying so, and some Windows tools write backslashes."""
    name = member.filename
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return name.replace("\\", "/")
