"""From a save to its verdict, through a real `erosion watch`."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from erosion.bench.commands import EROSION
from erosion.bench.figure import Figure
from erosion.checker.answer import solution
from erosion.course.catalogue import find_task
from erosion.errors import ErosionError
from erosion.learner.workspace import Workspace

_GROUP = "Save to verdict, median"
_SAVES, _MANY_SAVES = 15, 500
_PAUSE = 0.25
"""Between saves. People take longer, and watch uses the time to get ready."""


def novel(text: str) -> str:
    """The same shader, as code that no cache has seen."""
    return text.replace(
        "void main() {", f"void main() {{ if (gl_NumWorkGroups.z == {random.randrange(2, 2**31)}u) return;"
    )


class _Watch:
    def __init__(self, folder: Path) -> None:
        self.workspace = Workspace(folder)
        self.workspace.supply()
        # Rendered as for a colour terminal, which takes longer than plain text.
        settings = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": "100", "LINES": "50"}
        self.process = subprocess.Popen(
            [*EROSION, "watch"], cwd=folder, env=os.environ | settings, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
        self._until(b"q quit")

    def _until(self, words: bytes) -> None:
        assert self.process.stdout
        if not any(words in line for line in self.process.stdout):
            raise ErosionError("`erosion watch` ended during the benchmark. Run it by itself to see why.")

    def save(self, name: str, mistake: tuple[str, str] = ("", ""), pause: float = _PAUSE) -> float:
        task = find_task(name)
        [file] = solution(task).files.values()
        text = novel(file.text.replace(*mistake))
        time.sleep(pause)
        start = time.perf_counter()
        (self.workspace.folder(task) / task.files[0]).write_text(text, encoding="utf-8")
        self._until(b"Your output is" if mistake[0] else f"{name}: ".encode())
        seconds = time.perf_counter() - start
        self._until(b"q quit")
        return seconds

    def resident(self) -> float:
        """MiB, its worker's included."""
        own = Path(f"/proc/{self.process.pid}")
        workers = [Path(f"/proc/{pid}") for pid in (own / "task" / own.name / "children").read_text().split()]
        pages = sum(int((process / "statm").read_text().split()[1]) for process in [own, *workers])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(folder: Path) -> Iterator[Figure]:
    watch = _Watch(folder)
    try:
        for name in "hillshade", "move-water", "still-water", "spill", "wander", "discharge", "wind":
            times = [watch.save(name) for _ in range(_SAVES)]
            yield Figure(_GROUP, f"{name}, right", 1000 * statistics.median(times), "ms")
        for name in "move-water", "still-water":
            times = [watch.save(name, ("drop_at(neighbour)", "drop_at(cell)")) for _ in range(_SAVES)]
            yield Figure(_GROUP, f"{name}, with a diagnosis", 1000 * statistics.median(times), "ms")
        if sys.platform == "linux":
            sizes = []
            for _ in range(_MANY_SAVES):
                watch.save("drop-total", ("fall * fall", "fall"), pause=0)
                sizes.append(watch.resident())
            early, late = max(sizes[:100]), max(sizes[-100:])
            yield Figure(
                "Memory of watch and its worker",
                "peak in saves 401 to 500",
                late,
                "MiB",
                late / early,
                "saves 1 to 100",
            )
    finally:
        watch.process.terminate()
        watch.process.communicate()
