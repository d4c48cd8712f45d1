"""Every model, by the name that the command line knows."""

from erosion.errors import unknown
from erosion.models.model import Model
from erosion.models.rivers.model import RiversModel

MODELS: dict[str, type[Model]] = {model.name: model for model in [RiversModel]}


def find_model(name: str) -> type[Model]:
    if name.lower() not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name.lower()]
