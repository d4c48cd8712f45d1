"""Each command and public call from a cold start, on a usual input and a large one."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from erosion.bench.figure import Figure
from erosion.errors import ErosionError
from erosion.terrain.generate import valley
from erosion.terrain.write import write_terrain

EROSION = [sys.executable, "-P", "-m", "erosion"]

_QUICK = ["init", "list", "show move-water", "solution move-water", "hint", "doctor", "check move-water --solutions"]
_LONG = [
    "check rivers --solutions",
    "check --all --solutions",
    "run --out a --export a.tif",
    "run --size 810 --out b --export b.tif",
    "replay a",
    "replay b",
    "drain a.tif",
    "drain b.tif",
    "run spring",
    "run spring --size 38x25",
    "run memory",
    "run memory --size 126x76 --set walkers=300",
]
"""In pairs: a usual input, then one with five to ten times the work."""

_BARE = """
import sys, numpy, moderngl
options = dict(backend="egl", libgl="libEGL.so.1", libegl="libEGL.so.1") if sys.platform == "linux" else {}
moderngl.create_context(standalone=True, require=430, **options)
"""
_ERODE = "import erosion; erosion.erode(erosion.valley(({0}, {0})))"
# A child inherits its parent's peak memory, so commands are started from a fresh, small process.
_WEIGH = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def timed(command: Sequence[str], folder: Path, repeats: int = 1, **settings: str) -> float:
    """The median, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        _run(command, folder, **settings)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def weighed(command: Sequence[str], folder: Path) -> tuple[float, float]:
    """Seconds, and peak MiB."""
    start = time.perf_counter()
    kilobytes = int(_run([sys.executable, "-c", _WEIGH, *command], folder))
    return time.perf_counter() - start, kilobytes / 1024


def _run(command: Sequence[str], folder: Path, **settings: str) -> str:
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ErosionError(f"The benchmark's `{' '.join(command[-4:])}` failed: {done.stderr or done.stdout}")
    return done.stdout


def measure(folder: Path) -> Iterator[Figure]:
    # With no shader cache, as for a first run or an edited answer.
    cold = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
    bare = timed([sys.executable, "-c", _BARE], folder, 7, **cold)
    yield Figure("Commands", "import numpy and open a context", bare, "s")
    for command in _QUICK + _LONG:
        seconds = timed([*EROSION, *command.split()], folder, 7 if command in _QUICK else 1, **cold)
        yield Figure("Commands", command, seconds, "s", seconds / bare, "the bare script")
    for side in 256, 810:
        seconds = timed([sys.executable, "-c", _ERODE.format(side)], folder, 1, **cold)
        yield Figure("Commands", f"a script that erodes {side}x{side}", seconds, "s", seconds / bare, "the bare script")

    write_terrain(folder / "tile.tif", valley((3601, 3601)).round())
    for number, length in enumerate(["--steps 200", "--strength 1"] if sys.platform == "linux" else []):
        command = f"run --terrain tile.tif {length} --export out{number}.tif"
        seconds, peak = weighed([*EROSION, *command.split()], folder)
        yield Figure("A 3601x3601 tile, eroded and exported", length, seconds, "s")
        yield Figure("A 3601x3601 tile, eroded and exported", f"{length}, peak memory", peak, "MiB")
