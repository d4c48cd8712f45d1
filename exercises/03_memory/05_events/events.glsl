// Events. The brief is README.md, beside this file, or `erosion show events`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D slots;  // Each slot's number. It has the list's size; the next three have the map's.
layout(r32i) uniform readonly iimage2D counts;  // How many walkers left this cell or an earlier one.
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(rgba32i) uniform writeonly iimage2D moves;  // (id, x, y, wish)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(slots);
    if (outside(cell, size)) return;

    int slot = imageLoad(slots, cell).r;
    ivec2 map = imageSize(counts);

    // TODO: find the cell that this slot's walker left, by binary search.

    imageStore(moves, cell, ivec4(0));
}
