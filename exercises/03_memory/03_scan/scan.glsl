// Scan. The brief is README.md, beside this file, or `erosion show scan`.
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

    // TODO: add the count of the cell that is `stride` places earlier in row order, if there is one.
    int total = imageLoad(counts, cell).r;

    imageStore(next_counts, cell, ivec4(total));
}
