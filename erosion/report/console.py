"""The terminal. Whatever users wrote is shown as text: never as markup, never as an escape sequence."""

import os
import re
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_READING_WIDTH = 100


def harmless(text: str) -> str:
    """With control characters spelled out, so that it is safe in a terminal and legal in XML."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shown(path: str | Path) -> str:
    """A path as short as it can be typed from here."""
    absolute = Path(path).absolute()
    if absolute.anchor != Path.cwd().anchor:
        return str(absolute)
    return min(os.path.relpath(absolute), str(absolute), key=len)


class Screen(Console):
    def __init__(self, stderr: bool = False) -> None:
        # NO_COLOR turns off bold and dim too, which leaves no escape sequence in the text.
        plain = bool(os.environ.get("NO_COLOR"))
        super().__init__(
            stderr=stderr, markup=False, emoji=False, highlight=False, color_system=None if plain else "auto"
        )

    @property
    def colourful(self) -> bool:
        return self.color_system in ("256", "truecolor") and not self.options.ascii_only

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        """A paragraph. It is wrapped for a terminal and left whole for a pipe, where it may be searched."""
        if self.is_terminal and text:
            paragraph = Text(harmless(text), style)
            self.print(Padding(paragraph, (0, 0, 0, indent), expand=False), width=min(self.width, _READING_WIDTH))
        else:
            self.verbatim("\n".join(" " * indent + line for line in text.split("\n")))

    def verbatim(self, text: str, style: str = "") -> None:
        """A line that must not be broken, such as a path or source code."""
        self.print(Text(harmless(text), style), soft_wrap=True)

    def markdown(self, text: str) -> None:
        from rich.markdown import Markdown

        self.print(Markdown(text, code_theme="ansi_dark"), width=min(self.width, _READING_WIDTH))

    def fresh_page(self) -> None:
        if self.is_terminal and not self.is_dumb_terminal:
            self.clear()
        else:
            self.say()
