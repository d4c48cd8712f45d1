// Builds the index a bit at a time, from the highest, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D slots;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(rgba32i) uniform writeonly iimage2D moves;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(slots);
    if (outside(p, size)) return;
    ivec2 map = imageSize(counts);
    int slot = imageLoad(slots, p).r, cells = map.x * map.y, passed = 0;
    for (int bit = 1 << 26; bit > 0; bit >>= 1)
        if (passed + bit <= cells && imageLoad(counts, cell_at(passed + bit - 1, map)).r <= slot) passed += bit;
    ivec2 c = cell_at(passed, map);
    imageStore(moves, p, passed == cells ? ivec4(0) : ivec4(imageLoad(who, c).r, c, imageLoad(wish, c).r));
}
