"""A class, with new textures for every output."""

from dataclasses import dataclass


@dataclass
class Runner:
    ctx: object
    size: tuple

    def __call__(self, shader, outputs, **inputs):
        made = [self.ctx.texture(self.size, 1, dtype="f4") for _ in outputs]
        for unit, (name, texture) in enumerate([*inputs.items(), *zip(outputs, made, strict=True)], 1):
            shader[name] = unit
            texture.bind_to_image(unit)
        shader.run(self.size[0] // 16 + 1, self.size[1] // 16 + 1, 1)
        self.ctx.memory_barrier()
        return made


def simulate(ctx, shaders, now, spare, drop, steps):
    run = Runner(ctx, drop.size)
    h, w, s = now["height"], now["water"], now["sediment"]
    while steps:
        steps -= 1
        [d] = run(shaders["drop_total"], ["drop"], height=h, water=w)
        [wet] = run(shaders["move_water"], ["next_water"], height=h, water=w, drop=d)
        h, s = run(shaders["capacity"], ["next_height", "next_sediment"], height=h, water=w, sediment=s, drop=d)
        w = wet
        d.release()
    return {"height": h, "water": w, "sediment": s}
