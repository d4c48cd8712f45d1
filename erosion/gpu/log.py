"""Reading a driver's compile log."""

import re

from erosion.gpu.source import Problem, Source

MAX_PROBLEMS = 3

_FORMATS = (
    re.compile(r"\d+:(?P<line>\d{1,9})\(\d+\): (?:preprocessor )?error: (?P<text>.*)"),  # Mesa
    re.compile(r"\d+\((?P<line>\d{1,9})\) : (?:fatal )?error \w+: (?P<text>.*)"),  # NVIDIA
    re.compile(r"ERROR: \d+:(?P<line>\d{1,9}): (?:error\(#\d+\) )?(?P<text>.*)"),  # AMD, Intel
)
# What Mesa goes on to say about an expression that it has already rejected.
_KNOCK_ON = re.compile(r"\(error[,)]|, error[,)]|type error|operands to|type mismatch|non-numeric|^\s")
_HEADING = re.compile(r"GLSL (Compiler|Linker) failed|compute_shader|Program|=+|\s*")


def problems(log: str, source: Source) -> list[Problem]:
    """The first error of each of the first few lines at fault, without candidates or knock-on errors."""
    by_line: dict[int, str] = {}
    for row in log.splitlines():
        match = next((match for pattern in _FORMATS if (match := pattern.match(row))), None)
        if not match or match["text"] in by_line.values() or (by_line and _KNOCK_ON.search(match["text"])):
            continue
        by_line.setdefault(int(match["line"]), match["text"])
    if by_line:
        return [
            Problem(text.strip().removesuffix("; candidates are:"), source.place(line))
            for line, text in by_line.items()
        ][:MAX_PROBLEMS]
    rest = [row for row in log.splitlines() if not _HEADING.fullmatch(row) and "warning" not in row]
    return [Problem(rest[0].removeprefix("error: ") if rest else "The driver gave no reason.")]
