"""Numbers and tables as text."""

import math
from collections.abc import Mapping, Sequence

from erosion.models.display import CellReport
from erosion.models.model import Ledger
from erosion.report.console import Screen


def number(value: float | str, digits: int = 6) -> str:
    """A whole number keeps every digit, since it may be an index or a hash."""
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return "-"
    return str(int(value)) if abs(value) < 2**32 and value == int(value) else f"{value:.{digits}g}"


def numbers(values: Sequence[float], digits: int = 7) -> str:
    text = ", ".join("nan" if math.isnan(value) else number(value, digits) for value in values)
    return text if len(values) == 1 else f"({text})"


def tabulated(rows: Sequence[Mapping[str, float | str]]) -> list[str]:
    """A heading, then a line for each row. Real numbers have two decimals."""
    cells = [list(rows[0]), *([f"{v:z.2f}" if isinstance(v, float) else str(v) for v in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)) for line in cells]


def print_table(screen: Screen, rows: Sequence[Mapping[str, float | str]], sketch: str, indent: int = 0) -> None:
    for block in filter(None, [tabulated(rows) if rows else [], sketch.splitlines()]):
        screen.say()
        for line in block:
            screen.verbatim(" " * indent + line)


def print_ledger(screen: Screen, ledger: Ledger, readings: Mapping[str, float]) -> None:
    width = max(map(len, ledger)) + 1
    screen.verbatim(" " * width + "".join(f"{column:>14}" for column in next(iter(ledger.values()))), "dim")
    for name, row in ledger.items():
        amounts = "".join(f"{value:>14.{3 if column == 'residual' else 7}g}" for column, value in row.items())
        screen.verbatim(f"{name:<{width}}{amounts}")
    screen.say("; ".join(f"{name} {number(value)}" for name, value in readings.items()))


def print_cell(screen: Screen, cell: CellReport) -> None:
    screen.say()
    screen.say(f"Cell ({cell.x}, {cell.y})", "bold")
    width = max(map(len, [*cell.values, *cell.exchanges, cell.when])) + 2
    for name, value in cell.values.items():
        screen.verbatim(f"  {name:<{width}}{number(value):>12}")
    if cell.exchanges:
        screen.verbatim(f"  {cell.when:<{width}}" + "".join(f"{name:>12}" for name in cell.neighbours), "dim")
    for name, amounts in cell.exchanges.items():
        screen.verbatim(f"  {name:<{width}}" + "".join(f"{number(amount):>12}" for amount in amounts))
    if cell.chart:
        screen.say(f"From {cell.chart.first} to {cell.chart.last}:", indent=2)
        for series in cell.chart.line, cell.chart.bars:
            screen.verbatim(f"  {series.name:<{width}}" + "".join(f"{value:>z5.0f}" for value in series.values))
