// Searches the 3x3 block and returns at the first water, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform writeonly iimage2D counts;

int candidate(ivec2 p, ivec2 size) {
    if (imageLoad(who, p).r != 0 || imageLoad(land, p).r != SOIL) return 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            ivec2 n = p + ivec2(x, y);
            if (abs(x) + abs(y) == 1 && on_map(n, size) && imageLoad(land, n).r == WATER) return 1;
        }
    return 0;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (outside(p, size)) return;
    imageStore(counts, p, ivec4(candidate(p, size)));
}
