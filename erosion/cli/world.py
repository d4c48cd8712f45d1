"""The options that run and view share, as a Recipe."""

from argparse import Namespace
from collections.abc import Collection

from erosion.errors import InputError, unknown
from erosion.gpu.passes import Pass
from erosion.models.catalogue import find_model
from erosion.models.model import Model
from erosion.models.parameters import resolve
from erosion.models.recipe import Recipe
from erosion.report.console import Screen
from erosion.terrain.ground import World
from erosion.terrain.heightmap import HeightMap
from erosion.terrain.limits import check_size
from erosion.terrain.read import read_terrain


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} is '{text}', which is not a number. Write it like 0.25 or 2e-5.") from None


def kind_from(options: Namespace, recorded: Recipe | None = None) -> type[Model]:
    return recorded.kind if recorded and not options.model else find_model(options.model or "rivers")


def terrain_from(options: Namespace) -> HeightMap | None:
    if not options.terrain:
        return None
    terrain = read_terrain(options.terrain, options.size)
    for note in terrain.notes:
        Screen(stderr=True).say(note)
    return terrain


def recipe_from(
    options: Namespace,
    terrain: HeightMap | None,
    mine: Collection[Pass] = (),
    recorded: Recipe | None = None,
    daring: bool = False,
) -> Recipe:
    """Whatever the options leave out is as it was `recorded`, or else the default."""
    kind, typed = kind_from(options, recorded), dict(options.set)
    settable = [name for name in kind.world_options if name != "sea_level"]
    known = [*(parameter.name for parameter in kind.parameters), *settable, *kind.extras]
    if stray := next((name for name in typed if name not in known), None):
        raise unknown("setting", stray, known)
    if options.sea_level is not None and "sea_level" not in kind.world_options:
        raise InputError(f"The {kind.name} model has no sea level. Leave --sea-level out.")
    if options.size:
        check_size(*options.size)

    before = (
        recorded
        if recorded and recorded.kind is kind
        else Recipe(kind, kind.settings_for([s.name for s in mine]), World())
    )
    world = World(
        heights=terrain.heights if terrain else None,
        edges=typed.pop("edges", before.world.edges).lower(),
        sea_level=before.world.sea_level if options.sea_level is None else options.sea_level,
        scale=_number("scale", typed.pop("scale")) if "scale" in typed else before.world.scale,
        seed=before.world.seed if options.seed is None else options.seed,
        size=options.size or before.world.size,
        extras={**before.world.extras, **{n: read(typed.pop(n)) for n, read in kind.extras.items() if n in typed}},
    )
    settings = {**before.values, **{name: _number(name, text) for name, text in typed.items()}}
    return Recipe(kind, resolve(kind.parameters, settings, daring), world)
