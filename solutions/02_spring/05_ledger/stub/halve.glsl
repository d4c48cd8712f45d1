// Halve. The brief is README.md, beside this file, or `erosion show ledger`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D amounts;  // (film, soil, gone, cells that the sun took from)
layout(rgba32f) uniform writeonly image2D next_amounts;  // Half as wide and half as tall, rounded up.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(next_amounts);
    if (outside(cell, size)) return;

    // TODO: add up this cell's block of `amounts`. `size` is that of the output.
    vec4 total = imageLoad(amounts, cell);

    imageStore(next_amounts, cell, total);
}
