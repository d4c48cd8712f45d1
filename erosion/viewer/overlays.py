"""What is drawn over the landscape: the legend, the chosen cell, and trouble."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PIL import ImageColor
from slimgui import imgui

from erosion.models.display import CellReport, Lens
from erosion.report.tables import number
from erosion.viewer.controls import Controls
from erosion.viewer.panel import FIXED, chart, table
from erosion.viewer.session import Sight

Point = tuple[float, float]

_MARGIN = 12
_LEGEND = (280, 14)
_INK, _WHITE = 0xFF29231D, 0xFFFFFFFF
_ALARM = (0.42, 0.09, 0.08, 0.96)
_HELP = "Drag to turn, right-drag to pan, scroll to zoom, click to inspect a cell"


@contextmanager
def _box(
    name: str, at: Point, pivot: Point, width: float, colour: tuple[float, ...] = (0.10, 0.12, 0.15, 0.92)
) -> Iterator[None]:
    imgui.set_next_window_pos(at, pivot=pivot)
    imgui.set_next_window_size((width, 0))
    imgui.push_style_color(imgui.Col.WINDOW_BG, (colour[0], colour[1], colour[2], colour[3]))
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 6)
    imgui.begin(name, flags=FIXED | imgui.WindowFlags.NO_SCROLLBAR | imgui.WindowFlags.NO_FOCUS_ON_APPEARING)
    yield
    imgui.end()
    imgui.pop_style_var()
    imgui.pop_style_color()


def draw(sight: Sight, controls: Controls, trouble: str, size: Point, marker: Point | None) -> None:
    width, height = size
    background = imgui.get_background_draw_list()
    if not controls.camera.flat and not sight.lens:
        background.add_text((_MARGIN, height - 26), _INK, "Hold the button to rain" if controls.raining else _HELP)
    if sight.lens and sight.lens.colours:
        with _box(
            "legend", (_MARGIN, height - _MARGIN), (0, 1), width - 2 * _MARGIN if sight.lens.labels else _LEGEND[0] + 24
        ):
            _legend(sight.lens)
    if sight.cell:
        if marker:
            background.add_circle(marker, 7, _INK, thickness=4)
            background.add_circle(marker, 7, _WHITE, thickness=2)
        with _box("cell", (_MARGIN, _MARGIN), (0, 0), min(430, width - 2 * _MARGIN)):
            _cell(sight.cell)
    if trouble:
        with _box("trouble", (width / 2, height / 2), (0.5, 0.5), min(640, width - 2 * _MARGIN), _ALARM):
            imgui.text_wrapped(f"{trouble}\n\nSave the file to try again.")
    elif sight.unsafe_from is not None:
        with _box("unsafe", (width - _MARGIN, _MARGIN), (1, 0), 300, _ALARM):
            reasons = " ".join(f"{p.name}: {p.beyond}" for p in controls.parameters if p.slider > p.high)
            imgui.text_wrapped(
                f"Unstable since step {sight.unsafe_from}. {reasons} Pink cells hold negative water, or NaN."
            )
            if imgui.button("Recover (U)"):
                controls.recover(sight)


def _legend(lens: Lens) -> None:
    imgui.text(lens.title)
    (left, top), (width, height) = imgui.get_cursor_screen_pos(), _LEGEND
    colours = [int.from_bytes(bytes([*ImageColor.getrgb(colour), 255]), "little") for colour in lens.colours]
    if lens.labels:
        _swatches(dict(zip(lens.labels, colours, strict=True)))
        return
    edges = np.linspace(left, left + width, len(colours)).tolist()
    canvas = imgui.get_window_draw_list()
    for (start, end), (first, second) in zip(pairwise(edges), pairwise(colours), strict=True):
        canvas.add_rect_filled_multi_color((start, top), (end, top + height), first, second, second, first)
    for along, text in zip((0, 0.5, 1), lens.ticks(), strict=True):
        canvas.add_text((left + along * (width - imgui.calc_text_size(text)[0]), top + height + 3), _WHITE, text)
    imgui.dummy((width, height + 20))


def _swatches(colours: dict[str, int]) -> None:
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    canvas, x, y = imgui.get_window_draw_list(), 0.0, 0.0
    for label, colour in colours.items():
        room = imgui.calc_text_size(label)[0] + 32
        x, y = (0, y + 20) if x + room > width else (x, y)
        canvas.add_rect_filled((left + x, top + y + 1), (left + x + 14, top + y + 15), colour)
        canvas.add_text((left + x + 18, top + y), _WHITE, label)
        x += room
    imgui.dummy((width, y + 16))


def _cell(cell: CellReport) -> None:
    imgui.text(f"Cell ({cell.x}, {cell.y})")
    imgui.same_line()
    imgui.text_disabled("Esc closes this")
    table("values", [], [[name, number(value, 5)] for name, value in cell.values.items()])
    if cell.exchanges:
        imgui.separator()
        rows = [[name, *(f"{amount:.3g}" for amount in amounts)] for name, amounts in cell.exchanges.items()]
        table("exchanges", [cell.when, *cell.neighbours], rows)
    if cell.chart:
        imgui.separator()
        chart(cell.chart)
