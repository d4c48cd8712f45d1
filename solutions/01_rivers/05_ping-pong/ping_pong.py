"""Ping-pong: the host loop that turns three passes into a simulation."""

import moderngl

Textures = dict[str, moderngl.Texture]

WORKGROUP = 16


def dispatch(shader: moderngl.ComputeShader, reads: Textures, writes: Textures) -> None:
    # Image units belong to the context, not to the shader, so bind afresh for every dispatch.
    for unit, (name, texture) in enumerate((reads | writes).items()):
        texture.bind_to_image(unit, read=name in reads, write=name in writes)
        shader[name] = unit
    width, height = reads["height"].size
    # Round up: a part-filled workgroup still has cells to do.
    shader.run((width + WORKGROUP - 1) // WORKGROUP, (height + WORKGROUP - 1) // WORKGROUP)


def simulate(
    ctx: moderngl.Context,
    shaders: dict[str, moderngl.ComputeShader],
    now: Textures,
    spare: Textures,
    drop: moderngl.Texture,
    steps: int,
) -> Textures:
    for _ in range(steps):
        surface = {"height": now["height"], "water": now["water"]}
        dispatch(shaders["drop_total"], surface, {"drop": drop})
        ctx.memory_barrier()

        # Neither of these reads what the other writes, so one barrier serves both.
        dispatch(shaders["move_water"], surface | {"drop": drop}, {"next_water": spare["water"]})
        dispatch(
            shaders["capacity"],
            now | {"drop": drop},
            {"next_height": spare["height"], "next_sediment": spare["sediment"]},
        )
        ctx.memory_barrier()

        now, spare = spare, now
    return now
