"""events.jsonl: one JSON object a line."""

import json
import math
from pathlib import Path

FORMAT = 1


def as_json(value: object, indent: int | None = None) -> str:
    """JSON has no NaN or infinity, so those become null."""

    def finite(item: object) -> object:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        return None if isinstance(item, float) and not math.isfinite(item) else item

    return json.dumps(finite(value), indent=indent, allow_nan=False)


def append(folder: Path, step: int, event: str, **details: object) -> None:
    """Details that are None are left out."""
    record = {"t": step, "ev": event} | {name: value for name, value in details.items() if value is not None}
    with (folder / "events.jsonl").open("ab", buffering=0) as file:
        file.write(as_json(record).encode() + b"\n")
