// Scan: one round of a running total. After it, each cell holds the sum of twice as many cells as before.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_counts;

uniform int stride;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(counts);
    if (outside(cell, size)) return;

    int earlier = index_of(cell, size) - stride;
    int more = earlier >= 0 ? imageLoad(counts, cell_at(earlier, size)).r : 0;

    imageStore(next_counts, cell, ivec4(imageLoad(counts, cell).r + more));
}
