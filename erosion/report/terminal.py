"""A verdict as a teacher would give it: what happened, where, the smallest case, and what to try."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from rich.color import Color
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from erosion.checker.verdict import Case, Check, Comparison, Timings, Verdict
from erosion.report import colours
from erosion.report.console import Screen, shown
from erosion.report.tables import number, numbers, print_table

_PICTURE_SIDE = 24
_PLOT = (6, 60)


def print_verdict(screen: Screen, verdict: Verdict, details_first: bool = False) -> None:
    """With `details_first`, it is the details that scroll off a short terminal, and not the finding."""
    failed = [check for check in verdict.checks if not check.passed]
    outcome = ("passed", "bold green") if verdict.passed else ("failed", "bold red")
    headline = Text.assemble((f"{verdict.task}: ", "bold"), outcome, f", in {verdict.file}" if verdict.file else "")
    with screen:  # Everything appears at once.
        if verdict.untouched and failed:
            screen.print(headline)
            screen.say(
                f"{verdict.file or 'This'} is still the stub. "
                f"Read `erosion show {verdict.task}`, then fill in the TODOs.",
                indent=2,
            )
            return
        if details_first and failed:
            _print_details(screen, verdict)
            screen.say()
        screen.print(headline)
        for check in [*(failed or [check for check in verdict.checks if check.message]), *verdict.notes]:
            _print_check(screen, check)
        if not (details_first and failed):
            _print_details(screen, verdict)
        said = {check.message for check in failed}
        for advice in [*(mistake.message for mistake in verdict.mistakes), verdict.pattern]:
            if advice and advice not in said:
                screen.say()
                screen.say(advice, "bold yellow", indent=2)


def _print_details(screen: Screen, verdict: Verdict) -> None:
    # A broken rule is the thing to mend first, so a wall of numbers must not push it off the screen.
    if verdict.case and not any(check.place for check in verdict.checks):
        _print_pictures(screen, max(verdict.comparisons, key=lambda comparison: comparison.wrong.sum()))
        _print_case(screen, verdict.case)
    _print_prints(screen, verdict)
    print_table(screen, verdict.rows, verdict.sketch, indent=2)
    for title, values in verdict.plots.items():
        _print_plot(screen, title, values)
    if verdict.timings:
        print_timings(screen, verdict.timings)


def _print_check(screen: Screen, check: Check) -> None:
    if check.place:
        screen.verbatim(f"  {shown(check.place.file)}:{check.place.line}", "cyan")
        screen.verbatim(f"    {check.place.line} | {check.place.text.strip()[:300]}")
    screen.say(check.message, indent=4 if check.place else 2)


def _print_prints(screen: Screen, verdict: Verdict) -> None:
    if verdict.printed_from:
        screen.say()
        screen.say(f"Printed by {verdict.printed_from}:", "bold", indent=2)
        for printed in verdict.printed:
            screen.verbatim(f"    line {printed.line}: {printed.label} = {printed.value}")
        if not verdict.printed:
            screen.say("nothing: its thread reached no print.", indent=4)
    if verdict.output:
        screen.say()
        screen.say("Your code printed:", "bold", indent=2)
        screen.say(verdict.output.rstrip(), indent=4)


def _print_case(screen: Screen, case: Case) -> None:
    rows = {"": ["cell", *case.neighbours]} if case.neighbours else {}
    rows |= {name: [number(value) for value in values] for name, values in case.inputs.items()}
    rows |= {name: ["", *map(number, values)] for name, values in case.beside.items()}
    screen.say()
    screen.say(f"Cell ({case.x}, {case.y}) of {case.scene}:", "bold", indent=2)
    label, width = max(map(len, rows), default=0), max((len(c) for row in rows.values() for c in row), default=0) + 2
    for name, cells in rows.items():
        screen.verbatim(f"  {name:<{label}}" + "".join(f"{cell:>{width}}" for cell in cells), "" if name else "dim")
    for name, texels in case.tables.items():
        screen.say(f"{name}, in row order: {', '.join(numbers(texel, 4) for texel in texels)}", indent=2)
    if case.parameters:
        screen.say("with " + ", ".join(f"{name}={number(value)}" for name, value in case.parameters.items()), indent=2)
    if case.working:
        working = ", ".join(f"{name}={numbers(values, 6)}" for name, values in case.working.items())
        screen.say(f"the reference has {working}", indent=2)
    for name, expected in case.expected.items():
        screen.say(f"{name}: expected {numbers(expected)}, got {numbers(case.got[name])}", "bold", indent=2)


@cache
def _two_cells(upper: tuple[int, int, int], lower: tuple[int, int, int] | None) -> Style:
    return Style(color=Color.from_rgb(*upper), bgcolor=Color.from_rgb(*lower) if lower else None)


def _print_pictures(screen: Screen, comparison: Comparison) -> None:
    side = max(4, min(_PICTURE_SIDE, (screen.width - 8) // 3))
    pictures = colours.pictures(comparison)
    rows, columns = comparison.wrong.shape
    # A larger grid is cropped around its first wrong cell.
    first = np.unravel_index(comparison.wrong.argmax(), (rows, columns))
    top, left = (max(0, min(int(at) - side // 2, size - side)) for at, size in zip(first, (rows, columns), strict=True))
    crop = np.s_[top : top + side, left : left + side]
    part = f", from ({left}, {top})" if max(rows, columns) > side else ""
    width = max(min(columns, side), len("difference"))
    screen.say()
    screen.say(f"{colours.caption(comparison)}{part}:", "bold", indent=2)
    screen.verbatim("  " + "  ".join(f"{picture.title:<{width}}" for picture in pictures).rstrip(), "dim")
    if not screen.colourful:
        for letters in zip(*(picture.letters[crop] for picture in pictures), strict=True):
            screen.verbatim("  " + "  ".join(f"{''.join(row):<{width}}" for row in letters).rstrip())
        screen.say("difference: + too high, - too low, ? not a number, . right", indent=2)
        return
    # Coarser colours make fewer styles, which is what takes the time.
    grids = [[[tuple(cell) for cell in row] for row in (picture.colours[crop] | 7).tolist()] for picture in pictures]
    segments = []
    for y in range(0, len(grids[0]), 2):
        for grid in grids:
            lower = grid[y + 1] if y + 1 < len(grid) else [None] * len(grid[y])
            segments.append(Segment("  "))
            segments += [Segment("\N{UPPER HALF BLOCK}", _two_cells(a, b)) for a, b in zip(grid[y], lower, strict=True)]
            segments.append(Segment(" " * (width - len(grid[y]))))
        segments.append(Segment.line())
    screen.print(Segments(segments))
    screen.say("difference: red too high, blue too low, pink not a number, grey right", "dim", indent=2)


def _print_plot(screen: Screen, title: str, values: Sequence[float]) -> None:
    height, width = _PLOT
    sampled = np.interp(np.linspace(0, len(values) - 1, width), np.arange(len(values)), values)
    top = max(values) or 1
    levels = np.round(sampled / top * (height - 1))
    screen.say()
    screen.say(f"{title}, over {len(values)} steps", "bold", indent=2)
    for level in reversed(range(height)):
        label = f"{top:.3g}" if level == height - 1 else "0" if level == 0 else ""
        screen.verbatim(f"  {label:>9} |" + "".join("*" if at == level else " " for at in levels).rstrip(), "cyan")


def print_timings(screen: Screen, timings: Timings) -> None:
    cells, width = timings.side**2, max(map(len, timings.seconds))
    screen.say(f"One step of {timings.side}x{timings.side}:", "bold", indent=2)
    for name, seconds in timings.seconds.items():
        screen.verbatim(
            f"    {name:<{width}}  {1000 * seconds:8.3f} ms  {cells / seconds / 1e6:8.0f} million cells a second"
        )
    # Three fields of four bytes, read and written.
    copy = (
        f"This machine copies {timings.copy_rate / 1e9:.0f} GB a second, so just copying the state would take "
        f"{24_000 * cells / timings.copy_rate:.3f} ms."
    )
    screen.say(copy, indent=2)
    if timings.software:
        screen.say(
            "This is a software renderer, so do not read much into these. Here shared memory is no faster than any "
            "other and barriers are slow, which can reverse the order that a GPU would give.",
            "yellow",
            indent=2,
        )
