// Workgroups of 64x1; a dry lake adds 1 to both sides of the fraction.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D depth;

#define LAKE(image) imageLoad(image, cell_at(imageLoad(exit, cell).r, size))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    float dry = float(LAKE(total).x == 0.0), is_exit = float(imageLoad(exit, cell).r == index_of(cell, size));
    float deep = max(0.0, imageLoad(room, cell).r - LAKE(drawdown).r);
    imageStore(depth, cell, LAKE(volume) / (LAKE(total).x + dry) * (deep * (1.0 - dry) + is_exit * dry));
}
