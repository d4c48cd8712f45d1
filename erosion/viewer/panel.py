"""The panel beside the landscape."""

from itertools import pairwise

import numpy as np
from slimgui import imgui

from erosion.models.display import Chart
from erosion.models.model import Ledger
from erosion.viewer.controls import Controls
from erosion.viewer.session import Sight, Status

WIDTH = 320
FIXED = imgui.WindowFlags.NO_TITLE_BAR | imgui.WindowFlags.NO_RESIZE | imgui.WindowFlags.NO_MOVE

_LABEL = 72
_BARS, _LINE = (0.45, 0.68, 0.92, 1.0), (1.0, 0.52, 0.47, 1.0)
_CHART_HEIGHT = 84


class Panel:
    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self._timeline_end = max(controls.end, 1)

    def draw(self, sight: Sight, status: Status) -> None:
        width, height = imgui.get_io().display_size
        imgui.set_next_window_pos((width - WIDTH, 0))
        imgui.set_next_window_size((WIDTH, height))
        imgui.begin("panel", flags=FIXED)
        imgui.push_item_width(-_LABEL)
        self._time(sight)
        self._view(sight)
        self._parameters()
        imgui.separator_text("Over time")
        for name, values in sight.plots.items():
            finite = np.nan_to_num(np.clip(values, -1e30, 1e30)).astype("f4")
            imgui.text_disabled(f"{name}: {values[-1]:.5g}")
            imgui.plot_lines(f"##{name}", finite, graph_size=(-1, 36))
        if sight.chart:
            chart(sight.chart)
        _ledger(sight.ledger)
        if status.whose:
            imgui.separator_text("Passes")
            imgui.text_wrapped(status.whose)
        imgui.pop_item_width()
        imgui.end()

    def _time(self, sight: Sight) -> None:
        controls = self.controls
        buttons = {
            "Pause###play" if controls.playing else "Play###play": (controls.toggle_play, "Space"),
            "Step": (controls.single_step, "Right arrow; left goes back"),
            "Restart": (controls.restart, "R"),
            "New seed": (controls.new_seed, "N"),
        }
        for label, (action, key) in buttons.items():
            imgui.begin_disabled(label == "New seed" and controls.seed is None)
            if imgui.button(label, (0 if label == "New seed" else 62, 0)):
                action()
            imgui.set_item_tooltip(key)
            imgui.end_disabled()
            imgui.same_line()
        imgui.new_line()
        moved, step = imgui.slider_int("step", sight.step, sight.earliest, self._timeline_end)
        if moved:
            controls.seek(step)
        if not imgui.is_item_active():  # There is always room to drag further, but the scale holds still meanwhile.
            self._timeline_end = (
                max(controls.end, sight.furthest + sight.furthest // 4 + 1)
                if sight.furthest >= controls.end
                else controls.end
            )
        controls.speed = imgui.slider_float(
            "speed",
            controls.speed,
            1,
            300,
            "%.0f steps a second",
            imgui.SliderFlags.LOGARITHMIC | imgui.SliderFlags.ALWAYS_CLAMP,
        )[1]

    def _view(self, sight: Sight) -> None:
        controls = self.controls
        imgui.separator_text("View")
        changed, number = imgui.combo("lens (L)", sight.lens_number, sight.lens_names, 16)
        controls.lens = sight.lens_names[number] if changed else controls.lens
        if imgui.checkbox("Flat map (M)", controls.camera.flat)[0]:
            controls.toggle_map()
        if controls.brushable:
            imgui.same_line()
            controls.raining = imgui.checkbox("Rain brush (B)", controls.raining)[1]

    def _parameters(self) -> None:
        controls = self.controls
        sliding = [parameter for parameter in controls.parameters if parameter.slider]
        if sliding:
            imgui.separator_text("Parameters")
        for parameter in sliding:
            value, top = controls.values[parameter.name], parameter.slider
            flags = imgui.SliderFlags.ALWAYS_CLAMP | imgui.SliderFlags.NO_ROUND_TO_FORMAT
            changed, value = imgui.slider_float(
                parameter.name, value, parameter.low, max(top, value), "%.0f" if parameter.whole else "%.3g", flags
            )
            imgui.set_item_tooltip(
                f"{parameter.meaning}\nCtrl-click to type a value; right-click for {parameter.default:g}"
            )
            if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
                controls.values[parameter.name] = parameter.default
            elif changed and np.isfinite(value):
                controls.values[parameter.name] = round(value) if parameter.whole else value


def _ledger(ledger: Ledger) -> None:
    imgui.separator_text("Ledger")
    columns = next(iter(ledger.values()), {})
    digits = dict.fromkeys(columns, 7 if len(ledger) < 3 else 4) | {"residual": 2}
    rows = [[name, *(f"{row[name]:.{digits[name]}g}" for row in ledger.values())] for name in columns]
    table("ledger", ["", *ledger], rows)


def table(name: str, heading: list[str], rows: list[list[str]]) -> None:
    if imgui.begin_table(name, len(heading or rows[0]), imgui.TableFlags.SIZING_STRETCH_PROP):
        for row in filter(None, [heading, *rows]):
            imgui.table_next_row()
            for column, text in enumerate(row):
                imgui.table_next_column()
                (imgui.text_disabled if row is heading or column == 0 else imgui.text)(text)
        imgui.end_table()


def chart(chart: Chart) -> None:
    bars, line = (np.nan_to_num(np.asarray(series.values, "f8")) for series in (chart.bars, chart.line))
    imgui.text_colored(_BARS, f"{chart.bars.name}: {bars.min():.3g} to {bars.max():.4g}")
    imgui.text_colored(_LINE, f"{chart.line.name}: {line.min():.3g} to {line.max():.3g}")
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    canvas, each, foot = imgui.get_window_draw_list(), width / len(bars), top + _CHART_HEIGHT
    for number, share in enumerate((bars / (bars.max() or 1)).tolist()):
        corner = left + each * (number + 0.1), foot - _CHART_HEIGHT * share
        canvas.add_rect_filled(corner, (corner[0] + 0.8 * each, foot), imgui.get_color_u32(_BARS))
    low, high = min(line.min(), 0), max(line.max(), 0)
    heights = (foot - _CHART_HEIGHT * (line - low) / (high - low or 1)).tolist()
    for start, end in pairwise((left + each * (number + 0.5), y) for number, y in enumerate(heights)):
        canvas.add_line(start, end, imgui.get_color_u32(_LINE), 2.5)
    grey = imgui.get_color_u32(imgui.Col.TEXT_DISABLED)
    canvas.add_text((left, foot + 2), grey, chart.first)
    canvas.add_text((left + width - imgui.calc_text_size(chart.last)[0], foot + 2), grey, chart.last)
    imgui.dummy((width, _CHART_HEIGHT + 20))
