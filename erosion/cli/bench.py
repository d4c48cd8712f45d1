"""The bench command."""

import json
import os
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from erosion.bench import commands, drain, grade, loop, planet, records, step, viewer
from erosion.bench.designs import LIBRARY
from erosion.bench.figure import Figure
from erosion.errors import unknown
from erosion.gpu.device import headless
from erosion.report.console import Screen, shown
from erosion.report.html import render
from erosion.runs.folder import numbered_folder

_PARTS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "step": lambda _: step.measure(),
    "loop": loop.measure,
    "commands": commands.measure,
    "records": records.measure,
    "drain": drain.measure,
    "planet": planet.measure,
    "grade": grade.measure,
    "viewer": lambda _: viewer.measure(),
}


def bench(options: Namespace) -> int:
    if stray := next((name for name in options.parts if name not in _PARTS), None):
        raise unknown("part of the benchmark", stray, _PARTS)
    screen, machine = Screen(stderr=options.json), f"{headless().renderer}, {os.cpu_count()} cores"
    folder = numbered_folder()
    screen.say(f"On {machine}. The whole benchmark takes several minutes.")
    figures: list[Figure] = []
    for name in options.parts or _PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in _PARTS[name](Path(scratch)):
                if not figures or figures[-1].group != figure.group:
                    screen.say(f"\n{figure.group}", "bold")
                screen.verbatim(_row(figure))
                figures.append(figure)

    document = json.dumps(
        {"renderer": headless().renderer, "cores": os.cpu_count(), "figures": [*map(asdict, figures)]}, indent=1
    )
    (folder / "bench.json").write_text(document + "\n")
    steps = [figure for figure in figures if figure.group.startswith("River step") and figure.value]
    if steps:
        groups = [list(group) for _, group in groupby(steps, lambda figure: figure.group)]
        (folder / "bench.svg").write_bytes(render("bench.svg", groups=groups, ours=LIBRARY, renderer=machine))
    screen.verbatim(f"\nThe figures{' and a plot' if steps else ''} are in {shown(folder)}", "bold")
    if options.json:
        print(document)
    return 0


def _row(figure: Figure) -> str:
    if figure.value is None:
        return f"  {figure.name:<44}{figure.remark}"
    ratio = f"{figure.ratio:6.2f}x {figure.remark}" if figure.ratio else ""
    return f"  {figure.name:<44}{figure.value:>8.4g} {figure.unit:<15}{ratio}".rstrip()
