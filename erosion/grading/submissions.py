"""Finding each learner's work in a folder of folders and zips, however it is wrapped."""

import csv
import io
import re
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from erosion.course.catalogue import TASKS
from erosion.errors import InputError
from erosion.gpu.source import read_text
from erosion.grading.unpack import is_ignored, unpack

_DEEPEST, _DEEPEST_ZIP = 12, 3
_COPY = re.compile(r"( \(\d+\)| copy( \d+)?| - copy|-\d)$")
_HEADINGS = {"name", "names", "learner", "student", "login", "username", "id", "email"}


@dataclass(frozen=True)
class Submission:
    name: str
    """As much of its path as tells it from the others."""
    root: Path | None
    """None if there is nothing to grade, and then `notes` says why."""
    learner: str = ""
    notes: tuple[str, ...] = ()


def find(source: Path, scratch: Path, skip: Path, roster: Path | None) -> list[Submission]:
    """Zips are unpacked below `scratch`. `skip` is the folder that the results go to."""
    if not source.exists():
        raise InputError(f"There is no {source}. Name the folder, or the zip, that holds the submissions.")
    found = _Search(scratch, skip.resolve()).within(source.resolve(), (), 0)
    if not any(each.root for each in found):
        why = f": {found[0].notes[0]}" if len(found) == 1 else ""
        raise InputError(f"No answers were found in {source}{why}. It should hold a folder or a zip for each learner.")
    found = [replace(each, name=each.name or source.resolve().name) for each in found]
    names = _roster(roster) if roster else []
    found = [_identified(each, names) for each in found]

    by_learner = defaultdict(list)
    for each in found:
        by_learner[_plain(each.learner)].append(each.name)
    for number, each in enumerate(found):
        if others := [name for name in by_learner[_plain(each.learner)] if name != each.name]:
            found[number] = replace(each, notes=(*each.notes, f"duplicate: also submitted as {', '.join(others)}"))
    absent = [name for name in names if _plain(name) not in by_learner]
    return found + [Submission(name, None, name, ("missing: nothing was submitted",)) for name in absent]


class _Search:
    def __init__(self, scratch: Path, skip: Path) -> None:
        self._scratch, self._skip = scratch, skip
        files = "|".join(re.escape(name) for task in TASKS for name in task.files)
        folders = "|".join(re.escape(part.split("_", 1)[-1]) for task in TASKS for part in task.folder.parts)
        self._sign = re.compile(rf"exercises|\d\d_({folders})|{files}", re.IGNORECASE)

    def within(self, path: Path, parts: tuple[str, ...], zips: int) -> list[Submission]:
        """A folder with one learner's work anywhere below it is that learner's. With several, it is a group."""
        name = "/".join(parts)
        try:
            if path.is_file():
                if zips >= _DEEPEST_ZIP or path.suffix.lower() != ".zip":
                    raise InputError("only folders and zips are opened")
                archive, path, zips = path, Path(tempfile.mkdtemp(dir=self._scratch)), zips + 1
                unpack(archive, path)
            entries = sorted(each for each in path.iterdir() if not is_ignored(each.name) and each != self._skip)
        except (InputError, OSError) as error:
            return [Submission(name, None, notes=(f"unreadable: {error}",))]
        if any(self._sign.fullmatch(entry.name) for entry in entries):
            return [Submission(name, path)]
        below = [self.within(entry, (*parts, entry.name), zips) for entry in _containers(entries, parts)]
        found = [each for group in below for each in group]
        graded = [each for each in found if each.root]
        # At the top, even one learner's folder has a name of its own, and the others are to be reported.
        if len(graded) > 1 or (not parts and found):
            return found
        unreadable = [each for each in found if each.notes and each.notes[0].startswith("unreadable")]
        return [
            replace(
                (*graded, *unreadable, Submission(name, None, notes=("missing: it holds no answers",)))[0], name=name
            )
        ]


def _containers(entries: Sequence[Path], parts: tuple[str, ...]) -> Iterator[Path]:
    """A link is followed only at the top, where it is the teacher's."""
    for entry in entries if len(parts) < _DEEPEST else ():
        packed = entry.is_file() and entry.suffix.lower() in (".zip", ".7z", ".rar", ".gz", ".tgz", ".tar")
        if (entry.is_dir() or packed) and not (parts and entry.is_symlink()):
            yield entry


def _plain(name: str) -> str:
    """Without what file systems and course websites do to a name."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters))


def _identified(submission: Submission, roster: Sequence[str]) -> Submission:
    own = _COPY.sub("", re.sub(r"(?i)\.zip$", "", submission.name.rsplit("/", 1)[-1]))
    words = f" {_plain(submission.name)} "
    matches = sorted((name for name in roster if f" {_plain(name)} " in words), key=len, reverse=True)
    # Ann Lee's folder has both "Ann" and "Ann Lee" in it, and is hers.
    rivals = [name for name in matches if f" {_plain(name)} " not in f" {_plain(matches[0])} "]
    if roster and (not matches or rivals):
        note = f"it could be {' or '.join([matches[0], *rivals])}" if matches else "no name in it matches"
        return replace(submission, learner=own, notes=(*submission.notes, f"not placed on the roster: {note}"))
    return replace(submission, learner=matches[0] if matches else own)


def _roster(path: Path) -> list[str]:
    text = read_text(path)
    if "\N{REPLACEMENT CHARACTER}" in text or "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8, with one name on each line.")
    rows = [
        [cell.strip() for cell in row if cell.strip()] for row in csv.reader(io.StringIO(re.sub(r"[;\t]", ",", text)))
    ]
    for number, row in enumerate(rows, 1):
        if row[1:]:
            raise InputError(
                f"Line {number} of {path} has {len(row)} columns. Keep only the one with the names that are in the "
                "submissions' file names."
            )
    names = list(dict.fromkeys(row[0] for row in rows if row and _plain(row[0])))
    return names[1:] if names and names[0].lower() in _HEADINGS else names
