// Halve: each thread adds up a 2x2 block. Repeated, that leaves the whole grid's totals in one texel.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D amounts;  // (film, soil, gone, cells that the sun took from)
layout(rgba32f) uniform writeonly image2D next_amounts;  // Half as wide and half as tall, rounded up.

// On an odd side, the last block hangs over the edge.
vec4 amount_at(ivec2 cell) {
    return on_map(cell, imageSize(amounts)) ? imageLoad(amounts, cell) : vec4(0.0);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(next_amounts))) return;

    ivec2 corner = 2 * cell;
    vec4 north = amount_at(corner) + amount_at(corner + ivec2(1, 0));
    vec4 south = amount_at(corner + ivec2(0, 1)) + amount_at(corner + ivec2(1, 1));

    imageStore(next_amounts, cell, north + south);
}
