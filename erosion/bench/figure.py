"""One measurement."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    group: str
    name: str
    value: float | None
    """None if it could not be measured, and then `remark` says why."""
    unit: str = ""
    ratio: float | None = None
    remark: str = ""
    """What `ratio` compares it with."""
