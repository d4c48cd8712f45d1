"""A host program to play with. Run it with `erosion try moderngl`; nothing here is marked."""

import numpy as np

import erosion

SOURCE = """
#version 430
layout(local_size_x = 2, local_size_y = 2) in;
layout(r32f) uniform readonly image2D before;
layout(r32f) uniform writeonly image2D after;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(before);
    if (cell.x >= size.x || cell.y >= size.y) return;
    imageStore(after, cell, 2.0 * imageLoad(before, cell));
}
"""

width, height = 5, 3
numbers = np.arange(width * height, dtype="f4").reshape(height, width)

# erosion.opengl() finds a GPU, or a software one, and gives a plain moderngl context.
with erosion.opengl() as ctx:
    shader = ctx.compute_shader(SOURCE)
    source = ctx.texture((width, height), 1, numbers.tobytes(), dtype="f4")
    target = ctx.texture((width, height), 1, np.zeros_like(numbers).tobytes(), dtype="f4")

    source.bind_to_image(0)
    shader["before"] = 0
    target.bind_to_image(1)
    shader["after"] = 1

    # Workgroups are 2x2 here. Try width // 2 and height // 2, and see which cells are missed.
    shader.run((width + 1) // 2, (height + 1) // 2)
    ctx.memory_barrier()

    print("before:", numbers, sep="\n")
    print("after:", np.frombuffer(target.read(), "f4").reshape(height, width), sep="\n")
