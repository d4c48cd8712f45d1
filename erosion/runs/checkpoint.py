"""The digest chain, and the one saved state from which a run can go on."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from erosion.errors import InputError
from erosion.models.model import Snapshot
from erosion.runs import archive, events

FORMAT = 1
NAME = "checkpoint.npz"


class DamagedError(InputError):
    def __init__(self, what: str, step: int | None = None) -> None:
        super().__init__(what, step)
        self.what, self.step = what, step

    def __str__(self) -> str:
        return f"{self.what}. Move it away and use --resume: the run then goes again from step 0, to the same result."


def digest(previous: str, snapshot: Snapshot) -> str:
    """SHA-256 over the previous digest, then the little-endian bits of every field, in order of name."""
    chain = hashlib.sha256(bytes.fromhex(previous))
    for _, values in sorted(snapshot.arrays.items()):
        chain.update(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
    return chain.hexdigest()


@dataclass(frozen=True)
class Checkpoint:
    snapshot: Snapshot
    previous: str
    digest: str

    @classmethod
    def of(cls, snapshot: Snapshot, previous: str) -> "Checkpoint":
        return cls(snapshot, previous, digest(previous, snapshot))

    def save(self, folder: Path) -> None:
        steps, tallies = self.snapshot.steps, dict(self.snapshot.tallies)
        about = {"format": FORMAT, "t": steps, "previous": self.previous, "digest": self.digest, "tallies": tallies}
        archive.save(folder / NAME, [("about", np.array(json.dumps(about))), *self.snapshot.arrays.items()])

    @classmethod
    def load(cls, folder: Path) -> "Checkpoint | None":
        """Only one that is whole, and that is a link in this folder's own chain."""
        path = folder / NAME
        if not path.exists():
            return None
        try:
            arrays = archive.load(path)
            about = json.loads(str(arrays.pop("about")))
            if about["format"] > FORMAT:
                raise InputError(f"{path} has format {about['format']}, from a newer erosion. Upgrade to use it.")
            found = cls.of(Snapshot(arrays, about["t"], about["tallies"]), about["previous"])
            whole = found.digest == about["digest"]
        except (archive.UnreadableError, KeyError, TypeError, json.JSONDecodeError) as error:
            raise DamagedError(f"{path} is damaged ({error})") from None
        steps = found.snapshot.steps
        if not whole:
            raise DamagedError(f"{path} is damaged: its fields do not give its digest", steps)
        chain = events.digests(folder)
        earlier = chain.get(max((step for step in chain if step < steps), default=-1), "")
        if (earlier, chain.get(steps, found.digest)) != (found.previous, found.digest):
            raise DamagedError(f"{path} does not match the log's digest, so it is damaged or from another run", steps)
        return found
