"""Mechanical mutants of a solution. The checker must reject each one that is not listed as equivalent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from erosion.checker.answer import Answer, AnswerFile, solution
from erosion.checker.glsl.tokens import token_spans
from erosion.course.task import Task

_OPERATORS = {
    "+": ["-", "*"], "-": ["+"], "*": ["/", "+"], "/": ["*"], "%": ["/"], "+=": ["-=", "="],
    "<": ["<=", ">"], ">": [">=", "<"], ">=": [">", "<"], "||": ["&&"], "++": ["--"], "in": ["not in"],
    "max": ["min"], "min": ["max"], "sqrt": ["abs"], "log2": ["log"], "normalize": [""],
    "==": ["!="], "!=": ["=="], "&&": ["||"], "<=": ["<"], "^": ["|"], "^=": ["|="], ">>": ["<<"], "-=": ["+="],
    "x": ["y"], "y": ["x"], "z": ["w"], "w": ["z"], "g": ["r"], "b": ["a"], "a": ["b"], "xy": ["yx"], "r": ["g"],
}  # fmt: skip
_NOT_CODE = re.compile(r'\s*(#|//|"""|layout|uniform|import|$)')
_DECLARED = re.compile(r"\b([iu]?image2D|float|u?int|[iu]?vec[234]) (\w+)(\(?)")
_PYTHON_NAMES = [["now", "spare"], ["reads", "writes"], ["width", "height"], ["water", "sediment"]]


@dataclass(frozen=True)
class Mutant:
    line: str
    """The line as it reads after the change, or "deleted: " and the line."""
    answer: Answer


def mutants(task: Task) -> Iterator[Mutant]:
    ours = solution(task)
    for name, file in ours.files.items():
        lines = file.text.split("\n")
        swaps = _name_swaps(_PYTHON_NAMES if task.loop else _names_by_type(file.text))
        for number, line in enumerate(lines):
            for changed in [] if _NOT_CODE.match(line) else dict.fromkeys(_changes(line, swaps, bool(task.loop))):
                text = "\n".join([*lines[:number], changed, *lines[number + 1 :]])
                files = {**ours.files, name: AnswerFile.of(file.path, text.encode(), task)}
                yield Mutant(changed.strip() or f"deleted: {line.strip()}", replace(ours, files=files))


def _names_by_type(text: str) -> list[list[str]]:
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for kind, name, call in _DECLARED.findall(text):
        groups.setdefault((kind, call), {})[name] = None
    return [list(names) for names in groups.values()]


def _name_swaps(groups: list[list[str]]) -> dict[str, list[str]]:
    """Each name may become the one declared before it or after it, of the same type."""
    swaps: dict[str, list[str]] = {}
    for names in groups:
        for index, name in enumerate(names):
            swaps.setdefault(name, []).extend({names[index - 1], names[(index + 1) % len(names)]} - {name})
    return {name: sorted(others) for name, others in swaps.items()}


def _changes(line: str, swaps: dict[str, list[str]], python: bool) -> Iterator[str]:
    if line.endswith(";") or (python and not line.endswith((":", ",", "("))):
        yield ""
    for start, end in token_spans(line if python else line.partition("//")[0]):
        word, before = line[start:end], line[:start]
        if word[0].isdigit():
            others = _nearby(word)
        elif re.search(r"\b(float|u?int|[iu]?vec\d) $", before):
            others = []
        else:
            others = _OPERATORS.get(word, []) + swaps.get(word, [])
        yield from (before + other + line[end:] for other in others)


def _nearby(number: str) -> list[str]:
    if number.endswith("u"):
        return [f"{int(number[:-1], 0) + 1}u"]
    return [str(int(number) + 1), str(int(number) - 1)] if number.isdigit() else [f"{float(number) * 1.01 or 0.01:.6f}"]
