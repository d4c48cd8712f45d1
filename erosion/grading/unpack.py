"""Opening a learner's zip, which may hold anything."""

import zipfile
from pathlib import Path

from erosion.errors import InputError

IGNORED = {"__macosx", "__pycache__", "venv", "node_modules", "erosion-runs", "site-packages"}
"""Folders that hold no answer. Nor do those whose names begin with a dot."""
_LARGEST_FILE, _MOST_BYTES, _MOST_FILES = 2**20, 2**31, 200_000
"""No answer is nearly as large as the first. The others are for one zip, which may be a whole class's."""


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() in IGNORED


def unpack(archive: Path, into: Path) -> None:
    """Only what could be an answer, an include or another zip, and never outside `into`."""
    try:
        with zipfile.ZipFile(archive) as source:
            wanted = {}
            for member in source.infolist():
                # Some Windows tools write backslashes.
                parts = [part for part in member.filename.replace("\\", "/").split("/") if part not in ("", ".")]
                small = member.file_size <= _LARGEST_FILE or member.filename.lower().endswith(".zip")
                if parts and small and not any(is_ignored(part) or ":" in part for part in parts):
                    wanted[into.joinpath(*parts)] = member
            if len(wanted) > _MOST_FILES or sum(member.file_size for member in wanted.values()) > _MOST_BYTES:
                raise InputError(f"it unpacks to over {_MOST_FILES:,} files or {_MOST_BYTES // 2**30} GB")
            into.mkdir(parents=True, exist_ok=True)
            for path, member in wanted.items():
                if member.filename.endswith(("/", "\\")):
                    path.mkdir(parents=True, exist_ok=True)
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(source.read(member))
    except MemoryError:
        raise
    except Exception as error:  # zipfile has many kinds, for damage, passwords and other methods of compression.
        raise InputError(f"its zip cannot be opened ({error})") from None
