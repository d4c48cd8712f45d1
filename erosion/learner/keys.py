"""Single key presses, with the terminal put back however the program ends."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

Keyboard = Callable[[float], str]
"""Waits up to that many seconds for a key. Gives "" if none came."""


def _no_keys(seconds: float) -> str:
    time.sleep(seconds)
    return ""


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def keyboard() -> Iterator[Keyboard]:
        yield lambda seconds: msvcrt.getwch() if msvcrt.kbhit() else _no_keys(seconds)

else:
    import select
    import termios
    import tty

    def _read_key(seconds: float) -> str:
        if not select.select([0], [], [], seconds)[0]:
            return ""
        key = os.read(0, 1)
        if key == b"\x1b":  # An arrow or function key, whose later bytes are letters.
            while select.select([0], [], [], 0.005)[0] and os.read(0, 1):
                pass
        # A closed pipe is always ready, and has nothing to say.
        return key.decode("ascii", "ignore") if key else _no_keys(seconds)

    def _restore(settings: list[object]) -> None:
        with suppress(termios.error):  # The terminal may have hung up.
            termios.tcsetattr(0, termios.TCSADRAIN, settings)  # type: ignore[arg-type]

    @contextmanager
    def keyboard() -> Iterator[Keyboard]:
        with ExitStack() as stack:
            if sys.stdin and sys.stdin.isatty():
                stack.callback(_restore, termios.tcgetattr(0))
                tty.setcbreak(0, termios.TCSANOW)
            yield _read_key if sys.stdin else _no_keys
