"""Reading the threads' records: the rules that a dispatch broke, each with its line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from erosion.checker.glsl.rewrite import Kind, image_order
from erosion.gpu.passes import Array, Pass, Shape, shape_of
from erosion.gpu.source import Place, Problem, Source

_IDS = {
    Kind.INDEX: "index-out-of-range",
    Kind.READS_OUTPUT: "reads-output",
    Kind.LOADS_OUTSIDE: "loads-outside",
    Kind.WRITES_INPUT: "writes-input",
    Kind.SCATTERS: "scatter",
    Kind.STORES_OUTSIDE: "no-bounds-guard",
    Kind.WRITES_TWICE: "written-twice",
}
_MESSAGES = {
    "index-out-of-range": "Thread {thread} uses index {a} of something that has {b} elements. Indices start at 0.",
    "reads-output": (
        "Thread {thread} reads {image}, which this pass is writing. What it finds there depends on which threads "
        "ran first. Read only the inputs, and keep running values in a variable."
    ),
    "loads-outside": (
        "Thread {thread} loads {image} at ({a}, {b}), outside the {size} grid. The edges wrap, so bring the "
        "neighbour back in from the far side before you load it."
    ),
    "writes-input": (
        "Thread {thread} stores to {image}, an input that other threads are still reading. "
        "Store only to outputs."
    ),
    "scatter": (
        "Thread {thread} stores to {image} at ({a}, {b}), another thread's cell. Two threads that write one cell "
        "race. Gather: let each thread work out what its own cell receives, and store only there."
    ),
    "no-bounds-guard": (
        "Thread {thread} has no cell in the {size} grid, yet it touches {image} at ({a}, {b}). Threads come in "
        "whole workgroups, so return before any load or store if x >= width or y >= height."
    ),
    "written-twice": (
        "Thread {thread} stores to {image} a second time. "
        "Work the value out in a variable, and store it once."
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Fault:
    id: str
    message: str
    place: Place | None = None


def faults(records: Array, step: Pass, source: Source, outputs: Mapping[str, Array]) -> Iterator[Fault]:
    """At least one fault of each kind in `records`, the first thread's."""
    shape = shape_of(next(iter(outputs.values())))
    yield from _accesses(records, step, source, shape)
    inside = records[: shape[0], : shape[1]]
    for number, (name, values) in enumerate(outputs.items()):
        line, nan_line = inside[:, :, 3 + number, 0], inside[:, :, 3 + number, 1]
        if (line == 0).any():
            y, x = np.argwhere(line == 0)[0]
            somewhere = source.place(int(line.max())) if line.any() else None
            message = (
                f"Nothing is stored to {name} at ({x}, {y}), one of {(line == 0).sum()} such cells of {line.size}."
            )
            yield Fault(
                "never-written",
                f"{message} Every cell needs one imageStore, whatever path its thread takes.",
                somewhere,
            )
        broken = ~np.isfinite(values).reshape(*shape, -1).all(2) & (line != 0) & (inside[:, :, 2, 0] == 0)
        if broken.any():
            y, x = np.argwhere(broken)[0]
            message = (
                f"{name} is {'NaN' if np.isnan(values[y, x]).any() else 'infinite'} at ({x}, {y}), and this line is "
                "where that begins. Look for a division by zero, or sqrt, log or pow of a negative number."
            )
            yield Fault("not-finite", message, source.place(int(nan_line[y, x] or line[y, x])))


def _accesses(records: Array, step: Pass, source: Source, shape: Shape) -> Iterator[Fault]:
    slots = records[:, :, :3]
    kinds = slots[..., 0] % 256
    if not kinds.any():
        return
    spare = np.ones(kinds.shape, bool)
    spare[: shape[0], : shape[1]] = False
    # Whatever a thread with no cell does to an image, the cause is the same.
    kinds = np.where(spare & (kinds > Kind.INDEX), Kind.STORES_OUTSIDE, kinds)
    images = [*image_order(step), "an unknown image"]
    for kind in Kind:
        if (kinds == kind).any():
            y, x, slot = np.unravel_index((kinds == kind).argmax(), kinds.shape)
            code, line, a, b = slots[y, x, slot].tolist()
            details = {"thread": f"({x}, {y})", "image": images[code // 256], "size": f"{shape[1]}x{shape[0]}"}
            message = _MESSAGES[_IDS[kind]].format(a=a, b=b, **details)
            if kind == Kind.SCATTERS and (a, b) == (y, x):
                message += " Here x and y are swapped: a cell is ivec2(x, y), the column first."
            yield Fault(_IDS[kind], message, source.place(line))


def cautions(records: Array, source: Source) -> list[Problem]:
    """What gave a right number on this driver, and need not on another."""
    line = int(records[:, :, 3, 2].max())
    message = "pow is undefined for a negative number, and gets one here. Some GPUs give NaN: write x * x."
    return [Problem(message, source.place(line))] if line else []
