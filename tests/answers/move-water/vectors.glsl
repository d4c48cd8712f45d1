#version 460
/* All four neighbours in one vec4, and an odd workgroup.
#include "nothing.glsl" */
layout(local_size_x = 3, local_size_y = 5, local_size_z = 1) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D water;
layout(r32f) uniform image2D drop;
layout(r32f) uniform image2D next_water;
uniform float move, soft, rain;
uniform float unused;
int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
#define HERE(i) imageLoad(i, ivec2(x, y)).r
#define AROUND(i) vec4(imageLoad(i, ivec2(x, y == 0 ? h - 1 : y - 1)).r, imageLoad(i, ivec2(x == 0 ? w - 1 : x - 1, y)).r, \
                       imageLoad(i, ivec2(x, y + 1 == h ? 0 : y + 1)).r, imageLoad(i, ivec2(x + 1 == w ? 0 : x + 1, y)).r)

void main(void) {
    int w = imageSize(height).x, h = imageSize(height).y;
    if (x < w && y < h) {
        vec4 rise = max(AROUND(height) - HERE(height) + AROUND(water) - HERE(water), 0.);
        float kept = 1. - move * (1. - soft / (HERE(drop) + soft));
        float depth = rain + kept * HERE(water) + dot(move * rise * rise, AROUND(water) / (AROUND(drop) + soft));
        imageStore(next_water, ivec2(x, y), vec4(max(depth, 0.)));
    }
}
