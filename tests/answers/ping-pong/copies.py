"""Copies back in place of swapping, prints, and runs far too many workgroups."""


def simulate(ctx, shaders, now, spare, drop, steps):
    images = {**now, **{f"next_{name}": texture for name, texture in spare.items()}, "drop": drop}
    print("steps:", steps)
    for _ in range(steps):
        for shader in shaders.values():
            for unit, (name, texture) in enumerate(images.items()):
                if shader.get(name, None) is not None:
                    shader[name] = unit
                    texture.bind_to_image(unit)
            shader.run(*drop.size)
            ctx.memory_barrier()
        for name in now:
            now[name].write(spare[name].read())
    return now
