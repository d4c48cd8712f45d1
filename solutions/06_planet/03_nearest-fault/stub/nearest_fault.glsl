// Nearest fault. The brief is README.md, beside this file, or `erosion show nearest-fault`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D nearest;  // The index of the nearest fault found so far, or -1.
layout(r32i) uniform writeonly iimage2D next_nearest;

uniform int stride;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(nearest);
    if (outside(cell, size)) return;

    int best = imageLoad(nearest, cell).r;

    // TODO: ask the six hexes that are `stride` away, and keep the nearest fault that any of them knows.

    imageStore(next_nearest, cell, ivec4(best));
}
