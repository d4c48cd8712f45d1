"""This installation: where its shaders/, exercises/ and solutions/ are, and which release it is."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def asset(*parts: str) -> Path:
    """A wheel carries the three folders in erosion/data; a checkout has them beside the package."""
    packed = _PACKAGE / "data"
    return (packed if packed.is_dir() else _PACKAGE.parent).joinpath(*parts)


def release() -> str:
    import importlib.metadata  # Slow, and most commands do not need it.

    return importlib.metadata.version("erosion")
