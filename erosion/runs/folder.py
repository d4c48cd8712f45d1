"""A run's folder. Results are made aside and moved in together, so a failed run spoils no earlier one."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from erosion.errors import InputError

RESULTS = (
    "final.npz",
    "final.png",
    "map.png",
    "before-after.png",
    "animation.gif",
    "index.html",
    "events.jsonl",
    "masks",
)
_PARENT = Path("erosion-runs")


def refuse_input(source: Path | None, targets: Sequence[Path]) -> None:
    """Not even --overwrite lets a run replace what it was made from."""
    for target in targets:
        if source and target.exists() and any(target.samefile(p) for p in (source, *source.resolve().parents)):
            raise InputError(f"Writing {target} would replace the terrain that this run reads. Choose another name.")


def numbered_folder() -> Path:
    _PARENT.mkdir(exist_ok=True)
    last = max((int(path.name) for path in _PARENT.iterdir() if path.name.isdecimal()), default=0)
    for number in count(last + 1):
        with suppress(FileExistsError):
            (folder := _PARENT / f"{number:03}").mkdir()
            break
    return folder


@contextmanager
def run_folder(chosen: Path | None, overwrite: bool) -> Iterator[tuple[Path, Path]]:
    """The folder, and the draft folder to write in. Making that shows that writing is possible."""
    made = not (chosen and chosen.exists())
    folder = chosen or numbered_folder()
    if not folder.is_dir() and not made:
        raise InputError(f"{folder} is a file. --out needs a folder.")
    if not overwrite and (taken := _taken(folder)):
        raise InputError(f"{taken} is there already. Choose another --out, or allow it with --overwrite.")
    folder.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder))
    try:
        yield folder, draft
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            if made:
                folder.rmdir()
        raise
    if not overwrite and (taken := _taken(folder)):
        raise InputError(f"{taken} appeared during the run, so its results are left in {draft}")
    for path in sorted(draft.rglob("*")):
        target = folder / path.relative_to(draft)
        target.mkdir(exist_ok=True) if path.is_dir() else path.replace(target)
    shutil.rmtree(draft)


def _taken(folder: Path) -> Path | None:
    return next((folder / name for name in RESULTS if (folder / name).exists()), None)
