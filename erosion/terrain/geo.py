"""GeoTIFF, ESRI ASCII and SRTM, through rasterio, which the geo extra installs."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from erosion.errors import InputError
from erosion.gpu.passes import Array
from erosion.terrain.heightmap import Georeference, HeightMap, grey, masked
from erosion.terrain.limits import check_size

_DRIVERS = {".tif": "GTiff", ".tiff": "GTiff", ".asc": "AAIGrid", ".hgt": "SRTMHGT"}
_BESIDE = {".tif": [".tfw"], ".tiff": [".tfw"], ".png": [".pgw"], ".jpg": [".jgw"], ".asc": [".prj"]}
_TILE_NAME = re.compile(r"[NS]\d\d[EW]\d\d\d", re.IGNORECASE)
_HEADER_LINE = re.compile(rb"[^-+.\d]*?(ncols|nrows|[xy]ll|cellsize|d[xy]|nodata)", re.IGNORECASE)
_USUAL_NODATA = -9999.0


@contextmanager
def rasterio_for(path: Path, **settings: str) -> Iterator[Any]:
    try:
        import rasterio
    except ImportError:
        raise InputError(
            f'{path.name} is georeferenced, which needs the geo extra. Install erosion again as ".[geo]", '
            "or add rasterio beside it: pip install rasterio"
        ) from None
    if path.suffix.lower() == ".hgt" and not _TILE_NAME.match(path.name):
        raise InputError(f"An SRTM tile's place is in its name, and {path.name} has none. Name it like N36W085.hgt")
    # By default GDAL reads an ASCII grid as float32, whatever digits it has.
    with rasterio.Env(AAIGRID_DATATYPE="Float64", **settings), warnings.catch_warnings(action="ignore"):
        yield rasterio


def companions(path: Path) -> list[Path]:
    """The files beside a raster that GIS tools take to be about it: its place, its overviews and its mask."""
    own = [path.with_name(path.name + ending) for ending in (".aux.xml", ".ovr", ".msk")]
    return [*own, *(path.with_suffix(ending) for ending in _BESIDE.get(path.suffix.lower(), ()))]


def world_file(path: Path) -> Path | None:
    return next((each for each in companions(path) if each.suffix.endswith("w") and each.is_file()), None)


def _north_up(values: Array, transform: tuple[float, ...]) -> Array:
    """Flips rows that run northwards and columns that run westwards. Doing it twice undoes it."""
    unplaced = tuple(transform) == (1, 0, 0, 0, 1, 0)
    return values if unplaced else values[:: -1 if transform[4] > 0 else 1, :: -1 if transform[0] < 0 else 1]


def read(path: Path) -> HeightMap:
    # Naming the driver stops a file from posing as one that fetches other files.
    with rasterio_for(path) as rasterio, rasterio.open(path.resolve(), driver=_DRIVERS[path.suffix.lower()]) as file:
        check_size(file.height, file.width, path.name)
        if file.driver == "AAIGrid":
            _count_values(path, file.height * file.width)
        notes = ("Its ground control points are not kept in exports. Warp it first to keep its place.",) * bool(
            file.gcps[0]
        )
        pixels = np.moveaxis(file.read(), 0, 2)
        if file.colorinterp[0].name == "palette":
            colours = file.colormap(1)
            pixels = np.array([colours[index][:3] for index in range(len(colours))], "u1")[pixels[..., 0]]
        heights = masked(grey(pixels, path.name), file.read_masks(1) == 0)
        if (file.scales[0], file.offsets[0]) != (1, 0):
            heights = heights * np.float64(file.scales[0]) + file.offsets[0]
        transform = tuple(file.transform)[:6]
        tags = {name: value for name, value in file.tags().items() if name == "AREA_OR_POINT"}
        place = Georeference(file.crs.to_wkt() if file.crs else None, transform, file.nodata, tags, file.units[0])
    return HeightMap(_north_up(heights, transform), place, notes=notes)


def _count_values(path: Path, cells: int) -> None:
    """GDAL ignores what is left over, so a wrong ncols would shear the map."""
    with path.open("rb") as file:
        found = sum(len(line.split()) for line in file if not _HEADER_LINE.match(line))
    if found != cells:
        raise InputError(
            f"{path.name} holds {found:,} values, but its header promises {cells:,}. Check ncols and nrows."
        )


def cell_metres(place: Georeference, rows: int) -> tuple[float, float]:
    """A cell's width and depth. Degrees are converted at the map's middle latitude."""
    a, b, _, d, e, north = place.transform
    width, depth = float(np.hypot(a, d)), float(np.hypot(b, e))
    if place.crs and place.crs.startswith("GEOG"):
        return width * 111_320 * float(np.cos(np.radians(north + e * rows / 2))), depth * 111_320
    return width, depth


def write(path: Path, heights: Array, place: Georeference | None) -> None:
    """`heights` are floats, NaN where there is no data."""
    rows, columns = heights.shape
    place = place or Georeference(None, (1, 0, 0, 0, -1, rows), None)
    void, nodata, text = np.isnan(heights), place.nodata, path.suffix.lower() == ".asc"
    # Erosion can bring a real height to the no-data value, and an ASCII grid cannot hold NaN.
    if (nodata is None and void.any()) or (
        nodata is not None and ((heights == nodata).any() or (text and np.isnan(nodata)))
    ):
        nodata = min(_USUAL_NODATA, float(np.floor(np.nanmin(heights))) - 1) if text else np.nan
    values = heights if nodata is None else np.where(void, nodata, heights)
    options = (
        {"significant_digits": 17 if heights.dtype == "f8" else 9} if text else {"compress": "deflate", "predictor": 3}
    )
    with rasterio_for(path, GDAL_PAM_ENABLED="NO") as rasterio:
        profile = {"crs": place.crs, "transform": rasterio.Affine(*place.transform), "nodata": nodata, **options}
        driver = _DRIVERS[path.suffix.lower()]
        with rasterio.open(path, "w", driver, columns, rows, count=1, dtype=values.dtype.name, **profile) as file:
            file.write(_north_up(values, place.transform), 1)
            file.update_tags(**place.tags)
            if place.unit:
                file.units = [place.unit]
