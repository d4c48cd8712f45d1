"""The entry point: picks the command, and turns what users can cause into a message and an exit status."""

import codecs
import gc
import importlib
import io
import json
import locale
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from erosion.checker.worker import Worker
from erosion.cli.arguments import parse
from erosion.errors import ErosionError

_LOOKALIKES = {"\N{BULLET}": "*", "\N{BOX DRAWINGS LIGHT HORIZONTAL}": "-", "\N{HORIZONTAL ELLIPSIS}": "~"}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else list(argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Nothing here uses it, and its threads are slow to start.
    _prepare_streams()
    for name in "SIGTERM", "SIGHUP":
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except ErosionError as error:
        message = str(error)
    except OSError as error:
        about = f" {error.filename}" if error.filename else " a file"
        message = f"Cannot use{about}: {error.strerror or error}. Check the path, its permissions and the free space."
    except MemoryError:
        message = "This machine has run out of memory. Use a smaller grid."
    except Exception as error:
        from erosion.course.extra import authors_fault

        if not (message := authors_fault(error)):
            raise
    from erosion.report.console import Screen

    Screen(stderr=True).say(f"erosion: {message}", "red")
    if "--json" in arguments:
        print(json.dumps({"passed": False, "error": message}))
    return 2


def _run(arguments: list[str]) -> int:
    options = parse(arguments)
    with ExitStack() as stack:
        # The worker opens OpenGL while this process is still importing numpy.
        if options.uses_worker:
            options.worker = stack.enter_context(Worker())
        module, function = options.command.split(".")
        command = getattr(importlib.import_module(f"erosion.cli.{module}"), function)
        # Only a learner's own commands run a workspace's task.py, which is the learner's to change.
        if options.extra or module in ("learn", "check"):
            _load_extra(options)
        gc.freeze()  # What has been imported stays, so neither a collection nor the exit need look through it.
        status: int = command(options)
        sys.stdout.flush()
        return status


def _load_extra(options: Namespace) -> None:
    from erosion.course.catalogue import add_tasks
    from erosion.learner.workspace import Workspace

    if options.extra:
        add_tasks(options.extra)
    elif workspace := Workspace.around(getattr(options, "folder", None) or Path.cwd()):
        workspace.load_extra()


def _prepare_streams() -> None:
    """No character may stop the output of a terminal that cannot show it."""

    def spelled(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return "".join(_LOOKALIKES.get(c, ascii(c)[1:-1]) for c in error.object[error.start : error.end]), error.end

    codecs.register_error("erosion-spelled", spelled)
    # In the C locale Python writes UTF-8 regardless, which such a terminal cannot show.
    only_ascii = codecs.lookup(locale.getencoding()).name == "ascii" and "PYTHONIOENCODING" not in os.environ
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if only_ascii else None, errors="erosion-spelled")
