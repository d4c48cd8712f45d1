"""Small JSON files with a format version, which survive damage and newer releases."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from erosion.files import write_atomically

FORMAT = 1


class Records:
    """Each record is a file of its own, replaced whole, so processes that run at once lose nothing.

    Nothing here raises: a verdict matters more than the record of it. Trouble is kept for `notices`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._notices: dict[str, bool] = {}

    def read(self, name: str, shape: Mapping[str, type]) -> dict[str, Any]:
        """The record, or nothing if it is absent, damaged or from a newer release."""
        path = self.folder / name
        record = self._load(path)
        if record is None:
            return {}
        if _is_newer(record):
            self.notice(
                f"{path} is from a newer erosion, so it is left alone. Your answers are safe. Upgrade to use it."
            )
        elif record.get("format") != FORMAT or not all(isinstance(record.get(k), kind) for k, kind in shape.items()):
            self.notice(f"{path} is damaged, and will be made again. Your answers are safe.")
        else:
            return record
        return {}

    def write(self, name: str, record: Mapping[str, object]) -> None:
        path = self.folder / name
        existing, wanted = self._load(path) or {}, {"format": FORMAT, **record}
        if existing != wanted and not _is_newer(existing):
            self.keep(path, json.dumps(wanted, indent=1).encode() + b"\n")

    def keep(self, path: Path, data: bytes) -> None:
        try:
            write_atomically(path, data)
        except OSError as error:
            self.notice(f"Progress is not being saved: cannot write in {self.folder} ({error.strerror}).")

    def notice(self, text: str) -> None:
        self._notices.setdefault(text, True)

    def notices(self) -> list[str]:
        """Those that have not been handed out before."""
        fresh = [text for text, unseen in self._notices.items() if unseen]
        self._notices = dict.fromkeys(self._notices, False)
        return fresh

    def _load(self, path: Path) -> dict[str, Any] | None:
        try:
            record = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, RecursionError):
            return {}
        return record if isinstance(record, dict) else {}


def _is_newer(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("format"), int) and record["format"] > FORMAT
