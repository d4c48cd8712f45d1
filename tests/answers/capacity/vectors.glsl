#version 460
/* All four neighbours in one vec4, and an odd workgroup.
#include "nothing.glsl" */
layout(local_size_x = 3, local_size_y = 5, local_size_z = 1) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D sediment;
layout(r32f) uniform image2D drop;
layout(r32f) uniform image2D next_height;
layout(r32f) uniform image2D next_sediment;
uniform float move, soft, carry, pick_up, settle, max_cut;
uniform float unused;
int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
#define HERE(i) imageLoad(i, ivec2(x, y)).r
#define AROUND(i) vec4(imageLoad(i, ivec2(x, y == 0 ? h - 1 : y - 1)).r, imageLoad(i, ivec2(x == 0 ? w - 1 : x - 1, y)).r, \
                       imageLoad(i, ivec2(x, y + 1 == h ? 0 : y + 1)).r, imageLoad(i, ivec2(x + 1 == w ? 0 : x + 1, y)).r)

void main(void) {
    int w = imageSize(height).x, h = imageSize(height).y;
    if (x < w && y < h) {
        vec4 rise = max(AROUND(height) - HERE(height) + AROUND(water) - HERE(water), 0.);
        float load = HERE(sediment), room = carry * sqrt(HERE(drop)) * HERE(water) - load;
        precise float lowered = HERE(height) - mix(settle * room, min(max_cut, room * pick_up), step(0., room));
        precise float delta = HERE(height) - lowered;
        load = load * (1. - move * HERE(drop) / (HERE(drop) + soft)) + move * dot(rise * rise, AROUND(sediment) / (AROUND(drop) + soft));
        imageStore(next_height, ivec2(x, y), vec4(lowered));
        imageStore(next_sediment, ivec2(x, y), vec4(load + delta));
    }
}
