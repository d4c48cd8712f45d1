"""A run's folder: choosing it, keeping other runs out of it, and replacing an earlier run with no risk to that."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from erosion.errors import InputError
from erosion.runs import events

_FINISHED = ("final.npz", "final.png", "map.png", "before-after.png", "animation.gif", "index.html", "chart.svg")
RESULTS = ("events.jsonl", "checkpoint.npz", "inputs.npz", "frames", "masks", "lenses", *_FINISHED)
FRAMES = f"frames/{'[0-9]' * 7}*.jpg"
_PARENT = Path("erosion-runs")
_REPLACED, _LOCK = "replaced-run-", ".lock"


def refuse_input(source: Path | None, targets: Sequence[Path]) -> None:
    """Not even --overwrite lets a run replace what it was made from."""
    for target in targets:
        if source and target.exists() and any(target.samefile(p) for p in (source, *source.resolve().parents)):
            raise InputError(f"Writing {target} would replace the terrain that this run reads. Choose another name.")


def numbered_folder() -> Path:
    _PARENT.mkdir(exist_ok=True)
    for number in count(max(_numbered(), default=0) + 1):
        with suppress(FileExistsError):
            (folder := _PARENT / f"{number:03}").mkdir()
            break
    return folder


def _numbered() -> dict[int, Path]:
    return {int(path.name): path for path in _PARENT.glob("*") if path.name.isdecimal()}


def latest_folder() -> Path:
    runs = {number: path for number, path in _numbered().items() if (path / RESULTS[0]).exists()}
    if not runs:
        raise InputError(f"There is no run in {_PARENT} to resume. Name its folder with --out.")
    return runs[max(runs)]


@contextmanager
def claimed(chosen: Path | None) -> Iterator[Path]:
    """The folder, locked. Locking shows that writing is possible, and the system unlocks it after a kill."""
    import filelock

    made = not (chosen and chosen.exists())
    folder = chosen or numbered_folder()
    if not folder.is_dir() and not made:
        raise InputError(f"{folder} is a file. --out needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK, blocking=False).acquire()
    except filelock.Timeout:
        raise InputError(f"Another run is writing in {folder}. Wait for it, or choose another --out.") from None
    with lock:
        for draft in folder.glob(".draft-*"):  # Left by a kill.
            if draft.suffix == ".npz":
                draft.unlink()
        try:
            yield folder
        finally:
            if made and {path.name for path in folder.iterdir()} <= {_LOCK}:
                shutil.rmtree(folder, ignore_errors=True)


def refuse_taken(folder: Path, resuming: bool) -> None:
    """A run that was killed before its start line may have left its inputs, and part of that line."""
    for name in RESULTS:
        if (folder / name).exists() and not (resuming and name in ("events.jsonl", "inputs.npz")):
            advice = "--resume to go on with it, --overwrite to replace it" if name == RESULTS[0] else "--overwrite"
            raise InputError(f"{folder / name} is there already. Choose another --out, or add {advice}.")


def set_aside(folder: Path) -> None:
    """An earlier run is kept, in a folder of its own, until the one that replaces it has finished."""
    ends = [event for event in events.read(folder) if event["ev"] == "end"]
    drawn = {f"masks/{name}.png" for end in ends for name in end.get("white", ())}
    drawn |= {name for end in ends for name in end.get("lenses", ())}
    # People may keep files of their own here, so only those that a run has made are moved.
    made = [path for path in folder.glob("*/*.png") if path.relative_to(folder).as_posix() in drawn]
    # The log goes last, so whatever a kill leaves behind still has it.
    made += [*folder.glob(FRAMES), *(folder / name for name in reversed(RESULTS) if (folder / name).is_file())]
    aside = Path(tempfile.mkdtemp(prefix=_REPLACED, dir=folder))
    for path in made:
        (target := aside / path.relative_to(folder)).parent.mkdir(exist_ok=True)
        path.rename(target)


def discard_replaced(folder: Path) -> None:
    for aside in folder.glob(f"{_REPLACED}*"):
        shutil.rmtree(aside)
