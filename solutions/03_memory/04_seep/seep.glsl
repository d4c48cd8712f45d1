// Seep: the k-th candidate becomes water. Every thread works out k, and only one finds that it is the k-th.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D counts;  // How many candidates there are up to this cell, itself included.
layout(r32i) uniform writeonly iimage2D next_land;

uniform uint roll;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(land);
    if (outside(cell, size)) return;

    int index = index_of(cell, size);
    int before = index > 0 ? imageLoad(counts, cell_at(index - 1, size)).r : 0;
    // The running total rises only at a candidate.
    bool candidate = imageLoad(counts, cell).r > before;
    uint total = uint(imageLoad(counts, size - 1).r);
    // Testing for a candidate first means that the total is never 0 here.
    bool chosen = candidate && uint(before) == roll % total;

    imageStore(next_land, cell, ivec4(chosen ? WATER : imageLoad(land, cell).r));
}
