"""What the wrong cells have in common, for when no known mistake explains them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from erosion.checker.compare import Trial
from erosion.gpu.passes import Array


@dataclass(frozen=True)
class _Output:
    """One output on one scene."""

    expected: Array
    got: Array
    tolerance: Array
    wrong: Array
    before: Array | None

    def is_moved(self, move: Callable[[Array], Array]) -> bool:
        return bool((np.abs(self.got - move(self.expected)) <= move(self.tolerance)).all())

    def equals(self, guess: Array | float, slack: float = 4) -> bool:
        return bool((np.abs(self.got - guess) <= slack * self.tolerance + 1e-5 * np.abs(guess - self.expected)).all())


def describe(trials: list[Trial], workgroup: tuple[int, int], tiled: bool, edge_advice: str) -> str:
    """A sentence or two, each true on every scene."""
    found_in: dict[str, list[str]] = {}
    for name in trials[0][0].values:
        outputs = [
            _Output(
                e.values[name].astype("f8"),
                got[name].astype("f8"),
                e.tolerance[name],
                e.wrong(name, got[name]),
                e.before(name),
            )
            for e, got in trials
        ]
        if not any(output.wrong.any() for output in outputs):
            found_in.setdefault("is right.", []).append(name)
            continue
        with np.errstate(all="ignore"):
            found = next(chain(_values(outputs), _places(outputs, workgroup, tiled, edge_advice)), "")
        found_in.setdefault(found, []).append(name)
    subjects = {found: f"Each of {' and '.join(names)}" if names[1:] else names[0] for found, names in found_in.items()}
    return " ".join(f"{subjects[found]} {found}" for found in sorted(subjects, key="is right.".__ne__) if found)


def _values(outputs: list[_Output]) -> Iterator[str]:
    if not all(np.isfinite(output.got).all() for output in outputs):
        return
    if all(output.before is not None and output.equals(output.before) for output in outputs):
        yield "is its input, unchanged."
    if all((output.got == outputs[0].got.flat[0]).all() for output in outputs):
        yield f"is {outputs[0].got.flat[0]:g} in every cell."
    squares = [o for o in outputs if o.got.shape[0] == o.got.shape[1] and o.wrong.any()]
    if squares and all(o.is_moved(partial(np.swapaxes, axis1=0, axis2=1)) for o in squares):
        yield "is transposed. A cell is ivec2(x, y), the column first: the reverse of numpy's [row, column]."
    for axis, name in (1, "x"), (0, "y"):
        for shift in 1, -1:
            if all(o.is_moved(partial(np.roll, shift=shift, axis=axis)) for o in outputs):
                yield f"is the right picture, moved by one cell in {name}."
    if factor := _factor(outputs, lambda o: 0):
        yield f"is {factor:.6g} times what it should be, in every cell."
    if outputs[0].before is not None and (factor := _factor(outputs, lambda o: 0 if o.before is None else o.before)):
        yield f"changes by {factor:.6g} times as much as it should, in every cell."
    offsets = [float((o.got - o.expected).flat[o.tolerance.argmin()]) for o in outputs]
    if all(o.equals(o.expected + offset) for o, offset in zip(outputs, offsets, strict=True)):
        first = next(offset for o, offset in zip(outputs, offsets, strict=True) if o.wrong.any())
        same = all(o.equals(o.expected + first) for o in outputs)
        yield (
            f"is out by {first:+.4g} in every cell."
            if same
            else (
                f"is out by the same amount in every cell ({first:+.4g} on the first scene that fails), but not on "
                "every scene. Look at a term that is only a uniform."
            )
        )


def _factor(outputs: list[_Output], base: Callable[[_Output], Array | float]) -> float:
    """The k for which got - base is k times expected - base everywhere, or 0."""
    should = np.concatenate([((o.expected - base(o)) / (o.tolerance + 1e-30)).ravel() for o in outputs])
    does = np.concatenate([((o.got - base(o)) / (o.tolerance + 1e-30)).ravel() for o in outputs])
    factor = float(np.nansum(should * does) / np.nansum(should * should))
    fits = all(o.equals(base(o) + factor * (o.expected - base(o)), 4 * max(1, abs(factor))) for o in outputs)
    return factor if fits and abs(factor - 1) > 1e-5 else 0


def _places(outputs: list[_Output], workgroup: tuple[int, int], tiled: bool, edge_advice: str) -> Iterator[str]:
    masks = [output.wrong for output in outputs]
    if sum(mask.sum() for mask in masks) < 3:  # Any place would fit so few.
        return
    if not any(mask[1:-1, 1:-1].any() for mask in masks):
        sides: dict[str, tuple[int | slice, int | slice]] = {
            "north": np.s_[0, 1:-1],
            "south": np.s_[-1, 1:-1],
            "west": np.s_[1:-1, 0],
            "east": np.s_[1:-1, -1],
        }
        named = [side for side, cells in sides.items() if any(m[cells].any() for m in masks if min(m.shape) > 2)]
        yield f"is wrong only on the edges ({', '.join(named) or 'the corners'}). {edge_advice}"
    if not any(mask[: workgroup[1], : workgroup[0]].any() for mask in masks):
        yield (
            "is wrong only past the first workgroup. gl_GlobalInvocationID is the cell; "
            "gl_LocalInvocationID starts again in each workgroup."
        )
    if not any(mask[2:-2, 2:-2].any() for mask in masks):
        yield "is wrong only within two cells of the edges. A neighbour's neighbours can be past the edge too."
    within = np.concatenate([np.argwhere(mask)[:, ::-1] % workgroup for mask in masks])
    if tiled and min(workgroup) >= 12 and (np.minimum(within, np.array(workgroup) - 1 - within).min(1) < 4).all():
        yield (
            "is wrong only near the borders of each workgroup's tile. The halo is too thin, or a spoiled ring gets in."
        )
    roomy = {(mask.shape[0] == mask.shape[1], bool(mask.any())) for mask in masks if min(mask.shape) > 3}
    if roomy == {(True, False), (False, True)}:
        yield "is right on the square scenes and wrong on the others. Is a width used as a height, or x as y?"
    worst = max(float(np.max(np.abs(o.got - o.expected)) / (np.max(np.abs(o.expected)) or 1)) for o in outputs)
    if worst < 0.01 and any(o.tolerance.any() for o in outputs):
        yield (
            "is close, within 1% everywhere, but further out than float32 rounding explains. "
            "Look for a rounded constant, an added epsilon, or a small term that is wrong or missing."
        )
