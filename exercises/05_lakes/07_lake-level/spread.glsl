// Spread. The brief is README.md, beside this file, or `erosion show lake-level`.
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

    // TODO: this cell's share of its lake's volume.

    imageStore(depth, cell, vec4(0.0));
}
