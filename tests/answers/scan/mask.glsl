// No branch: a clamped load times 0 or 1, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_counts;
uniform int stride;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(counts);
    if (outside(p, size)) return;
    int i = index_of(p, size) - stride;
    int earlier = int(i > -1) * imageLoad(counts, cell_at(max(i, 0), size)).r;
    imageStore(next_counts, p, ivec4(earlier + imageLoad(counts, p).r));
}
