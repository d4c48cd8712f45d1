"""What learners' code may use up, and may read. These are for the worker, and hold until it is replaced."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

_MEMORY, _FILE = 2 * 2**30, 2**26
"""Bytes: more than the worker has taken already, and in any one file."""


def limit_memory() -> None:
    """Only Linux counts every private mapping against this limit. A second call changes nothing."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            taken = int(Path("/proc/self/statm").read_text().split()[5]) * os.sysconf("SC_PAGE_SIZE")
            resource.setrlimit(resource.RLIMIT_DATA, (taken + _MEMORY,) * 2)


def is_solution(path: Path) -> bool:
    """Whether it lies among our solutions, here or in a copy of the project."""
    return bool(re.search(r"/solutions/\d\d_[^/]+/\d\d_[^/]+/", path.resolve().as_posix()))


def confine_python(own: str, refuse: Callable[[], Exception]) -> None:
    """From now on, opening one of our solutions raises, however it is done: by import, runpy or open."""
    limit_memory()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (_FILE, _FILE))

    def audit(event: str, details: tuple[object, ...]) -> None:
        opened = details[0] if event == "open" else None
        if isinstance(opened, str | bytes | Path) and (name := os.fsdecode(opened)) != own and is_solution(Path(name)):
            raise refuse()

    sys.addaudithook(audit)
