// Workgroups of 8x8; scales first, and clamps afterwards.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D depth;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    int lake = imageLoad(exit, cell).r;
    float held = AT(total, lake).x, water = AT(volume, lake).r;
    if (held == 0.0) {
        imageStore(depth, cell, vec4(lake == index_of(cell, size) ? water : 0.0));
        return;
    }
    imageStore(depth, cell, max((imageLoad(room, cell) - AT(drawdown, lake)) * (water / held), 0.0));
}
