// The loops stop at the edge, so nothing is tested; backwards, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(rgba32f) uniform readonly image2D amounts;
layout(rgba32f) uniform writeonly image2D next_amounts;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(next_amounts);
    if (outside(p, size)) return;
    ivec2 last = min(p + p + 1, imageSize(amounts) - 1);
    vec4 total = vec4(0);
    for (int y = last.y; y >= 2 * p.y; y--)
        for (int x = last.x; x >= 2 * p.x; x--) total += imageLoad(amounts, ivec2(x, y));
    imageStore(next_amounts, p, total);
}
