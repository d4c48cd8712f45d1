"""Units set once, a barrier before each dispatch, and capacity before move_water."""

import math

import moderngl

UNITS = ["drop", "height", "water", "sediment", "next_height", "next_water", "next_sediment"]


def simulate(ctx, shaders, now, spare, drop, steps):
    for shader in shaders.values():
        for name in shader:
            if name in UNITS:
                shader[name].value = UNITS.index(name)
    drop.bind_to_image(0)
    sets = [now, spare]
    for step in range(steps):
        for name in now:
            sets[step % 2][name].bind_to_image(UNITS.index(name), write=False)
            sets[1 - step % 2][name].bind_to_image(unit=UNITS.index("next_" + name), read=False)
        for name in "drop_total", "capacity", "move_water":
            ctx.memory_barrier(barriers=moderngl.SHADER_IMAGE_ACCESS_BARRIER_BIT)
            shaders[name].run(group_x=math.ceil(drop.width / 16), group_y=math.ceil(drop.height / 16))
    return sets[steps % 2]
