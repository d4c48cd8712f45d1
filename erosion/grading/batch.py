"""Marking many submissions at once, and then, alone, any that ran out of time."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from erosion.checker import remote
from erosion.checker.worker import Worker, WorkerLostError, time_limit
from erosion.grading.book import Book, Entry
from erosion.grading.marker import Mark, Marker

_POLL = 0.01


class _Station:
    """A process with a Marker in it, which is made again if a submission takes it down."""

    def __init__(self, worker: Worker, book: Book, extra: Path | None, scratch: Path) -> None:
        self._worker, self._book, self._arguments = worker, book, (list(book.weights), book.seed, extra, scratch)
        self._ready = False
        self.entry: Entry | None = None

    def begin(self, entry: Entry, root: Path) -> None:
        if not self._ready:
            self._worker.call(remote.create, Marker, *self._arguments)
        self._worker.send(remote.invoke, Marker.mark, root)
        # The checker has limits of its own. This one is only for a marker that has been stopped in its tracks.
        self.entry, self._ready = entry, True
        self._deadline = time.monotonic() + 30 * time_limit() * len(self._book.weights)

    def finished(self, alone: bool) -> Entry | None:
        if not self.entry or not (self._worker.has_reply() or time.monotonic() > self._deadline):
            return None
        entry, self.entry = self.entry, None
        try:
            marks, page = self._worker.receive(0)
        except WorkerLostError:
            said = "Something in this submission stopped the process that was marking it."
            marks = dict.fromkeys(self._book.weights, Mark(False, said, {"stops the marker": said}, "", False, True))
            page, self._ready = said.encode(), False
        self._book.keep(entry, marks, page, final=alone or not any(mark.cut_short for mark in marks.values()))
        return entry


def mark_all(book: Book, roots: Mapping[str, Path], jobs: int, extra: Path | None, scratch: Path) -> Iterator[Entry]:
    """Each entry as it is marked. What the book has already is not marked again."""
    for alone in False, True:
        waiting = [entry for entry in reversed(book.covered) if book.marks(entry, final=alone) is None]
        with ExitStack() as stack:
            workers = [stack.enter_context(Worker()) for _ in range(min(1 if alone else jobs, len(waiting)))]
            stations = [_Station(worker, book, extra, scratch) for worker in workers]
            while waiting or any(station.entry for station in stations):
                for station in stations:
                    if done := station.finished(alone):
                        yield done
                    if waiting and not station.entry:
                        station.begin(waiting[-1], roots[waiting.pop().name])
                time.sleep(_POLL)
