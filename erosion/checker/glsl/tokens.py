"""GLSL as a list of tokens."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"[A-Za-z_]\w*"
    r"|0[xX]\w+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*"
    r"|<<=|>>=|\#\#|\+\+|--|&&|\|\||\^\^|<<|>>|[-+*/%&|^<>=!]="
    r"|\S"
)
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    text: str
    line: int


def tokenize(text: str, line: int) -> list[Token]:
    return [Token(word, line) for word in _TOKEN.findall(text)]


def token_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(text)]


def outer(tokens: Sequence[Token], start: int) -> Iterator[int]:
    """The indices from `start` that are in no deeper bracket, up to and including the enclosing one's end."""
    depth = 0
    for index in range(start, len(tokens)):
        if depth == 0:
            yield index
        depth += (tokens[index].text in OPENERS) - (tokens[index].text in CLOSERS)
        if depth < 0:
            return


def until(tokens: Sequence[Token], start: int, *stops: str) -> int:
    """The index of the first of `stops` at this depth, or of the enclosing bracket's end."""
    return next((i for i in outer(tokens, start) if tokens[i].text in (*stops, *CLOSERS)), len(tokens))


def closing(tokens: Sequence[Token], opener: int) -> int:
    return until(tokens, opener + 1)


def parts(tokens: Sequence[Token], opener: int, separator: str = ",") -> list[range]:
    """The index ranges of what stands between the bracket at `opener` and its partner."""
    found, start = [], opener + 1
    while True:
        end = until(tokens, start, separator)
        found.append(range(start, end))
        if end == len(tokens) or tokens[end].text != separator:
            return found
        start = end + 1
