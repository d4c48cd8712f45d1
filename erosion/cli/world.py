"""The options that run and view share, as a Recipe."""

from argparse import Namespace
from collections.abc import Collection

from erosion.errors import InputError, unknown
from erosion.gpu.passes import Pass
from erosion.models.catalogue import find_model
from erosion.models.parameters import resolve
from erosion.models.recipe import Recipe
from erosion.report.console import Screen
from erosion.terrain.generate import valley
from erosion.terrain.heightmap import HeightMap
from erosion.terrain.read import read_terrain

_WORLD_SETTINGS = ("edges", "scale")


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} is '{text}', which is not a number. Write it like 0.25 or 2e-5.") from None


def recipe_from(options: Namespace, mine: Collection[Pass], daring: bool = False) -> Recipe:
    kind, typed = find_model(options.model), dict(options.set)
    known = [*(parameter.name for parameter in kind.parameters), *_WORLD_SETTINGS]
    if stray := next((name for name in typed if name not in known), None):
        raise unknown("setting", stray, known)
    edges = typed.pop("edges", "open").lower()
    settings = kind.settings_for([step.name for step in mine]) | {k: _number(k, text) for k, text in typed.items()}
    scale = settings.pop("scale", None)
    values = resolve(kind.parameters, settings, daring)
    if options.terrain:
        terrain, seed = read_terrain(options.terrain, options.size), None
        for note in terrain.notes:
            Screen(stderr=True).say(note)
    else:
        terrain, seed = HeightMap(valley(options.size or (256, 256), options.seed)), options.seed
    return Recipe(kind, values, terrain, seed, edges, options.sea_level, scale)
