// Shore. The brief is README.md, beside this file, or `erosion show seep`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform writeonly iimage2D counts;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(land);
    if (outside(cell, size)) return;

    // TODO: is this cell a candidate?

    imageStore(counts, cell, ivec4(0));
}
