// Workgroups of 3x5; finds the share of the lake first.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D depth;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    ivec2 lake = cell_at(imageLoad(exit, cell).r, size);
    float held = imageLoad(total, lake).x, deep = imageLoad(room, cell).r - imageLoad(drawdown, lake).r, share = 0.0;
    if (held > 0.0) {
        if (deep > 0.0) share = deep / held;
    } else if (lake == cell) share = 1.0;
    imageStore(depth, cell, share * imageLoad(volume, lake));
}
