// Spread: the lake's depths, scaled so that they add up to its volume even though its level is not exact.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;  // At an exit, the lake's (depths summed, wet cells, 0, 0)
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D depth;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;

    ivec2 lake = cell_at(imageLoad(exit, cell).r, size);
    float deep = max(imageLoad(room, cell).r - imageLoad(drawdown, lake).r, 0.0);
    float sounded = imageLoad(total, lake).x;
    float wanted = imageLoad(volume, lake).r;
    // With no wet cell there is nothing to scale, and the last drop must still be somewhere.
    float leftover = cell == lake ? wanted : 0.0;

    imageStore(depth, cell, vec4(sounded > 0.0 ? deep * wanted / sounded : leftover));
}
