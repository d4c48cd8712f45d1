"""Ping-pong. The brief is README.md, beside this file, or `erosion show ping-pong`."""

import moderngl

Textures = dict[str, moderngl.Texture]

WORKGROUP = 16


def simulate(
    ctx: moderngl.Context,
    shaders: dict[str, moderngl.ComputeShader],
    now: Textures,
    spare: Textures,
    drop: moderngl.Texture,
    steps: int,
) -> Textures:
    """Run `steps` steps, and return the textures that hold the newest height, water and sediment."""
    for _ in range(steps):
        # TODO: bind, dispatch, barrier, swap.
        pass
    return now
