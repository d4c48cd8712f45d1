"""The view command."""

from argparse import Namespace

from erosion.cli.world import recipe_from
from erosion.errors import InputError
from erosion.files import prove_writable
from erosion.models.catalogue import find_model
from erosion.runs.folder import refuse_input
from erosion.viewer.app import show
from erosion.viewer.session import Local
from erosion.viewer.window import require_display


def view(options: Namespace) -> int:
    require_display()
    if options.screenshot:
        refuse_input(options.terrain, [options.screenshot])
        if options.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"A screenshot is a picture. End {options.screenshot.name} with .png or .jpg.")
        if options.screenshot.exists() and not options.overwrite:
            raise InputError(
                f"{options.screenshot} is there already. Choose another name, or allow it with --overwrite."
            )
        prove_writable(options.screenshot)

    if not options.mine:
        recipe = recipe_from(options, (), daring=True)
        return show(recipe, lambda device: Local(device, recipe), options.steps, options.screenshot)

    from erosion.checker.worker import Worker
    from erosion.learner.live import Live
    from erosion.learner.mine import written
    from erosion.learner.workspace import Workspace

    workspace = Workspace.here()
    with Worker() as worker:
        recipe = recipe_from(options, written(workspace, find_model(options.model)), daring=True)
        return show(recipe, lambda device: Live(device, recipe, workspace, worker), options.steps, options.screenshot)
