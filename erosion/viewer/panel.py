"""The panel beside the landscape."""

import numpy as np
from slimgui import imgui

from erosion.models.model import Ledger
from erosion.viewer.controls import Controls
from erosion.viewer.session import Sight, Status

WIDTH = 320
FIXED = imgui.WindowFlags.NO_TITLE_BAR | imgui.WindowFlags.NO_RESIZE | imgui.WindowFlags.NO_MOVE

_LABEL = 72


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
        moved, step = imgui.slider_int("step", sight.step, 0, self._timeline_end)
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
        names = ["", *(lens.name for lens in sight.lenses)]
        controls.lens = names[imgui.combo("lens (L)", names.index(controls.lens), ["landscape", *names[1:]])[1]]
        if imgui.checkbox("Flat map (M)", controls.camera.flat)[0]:
            controls.toggle_map()
        imgui.same_line()
        controls.raining = imgui.checkbox("Rain brush (B)", controls.raining)[1]

    def _parameters(self) -> None:
        controls = self.controls
        imgui.separator_text("Parameters")
        for parameter in controls.parameters:
            value, top = controls.values[parameter.name], parameter.slider
            flags = imgui.SliderFlags.ALWAYS_CLAMP | imgui.SliderFlags.NO_ROUND_TO_FORMAT
            changed, value = imgui.slider_float(parameter.name, value, parameter.low, max(top, value), "%.3g", flags)
            imgui.set_item_tooltip(
                f"{parameter.meaning}\nCtrl-click to type a value; right-click for {parameter.default:g}"
            )
            if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
                controls.values[parameter.name] = parameter.default
            elif changed and np.isfinite(value):
                controls.values[parameter.name] = value


def _ledger(ledger: Ledger) -> None:
    imgui.separator_text("Ledger")
    columns = next(iter(ledger.values()), {})
    table(
        "ledger",
        ["", *ledger],
        [[name, *(f"{row[name]:.{2 if name == 'residual' else 7}g}" for row in ledger.values())] for name in columns],
    )


def table(name: str, heading: list[str], rows: list[list[str]]) -> None:
    if imgui.begin_table(name, len(heading), imgui.TableFlags.SIZING_STRETCH_PROP):
        for row in [heading, *rows]:
            imgui.table_next_row()
            for column, text in enumerate(row):
                imgui.table_next_column()
                (imgui.text_disabled if row is heading or column == 0 else imgui.text)(text)
        imgui.end_table()
