// Workgroups of 8x8; a macro loads by index.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D label;
layout(r32f) uniform readonly image2D highest;
layout(r32i) uniform writeonly iimage2D next_label;
layout(r32f) uniform writeonly image2D next_highest;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(label);
    if (outside(cell, size)) return;
    int to = imageLoad(label, cell).r;
    imageStore(next_highest, cell, max(AT(highest, to), imageLoad(highest, cell)));
    imageStore(next_label, cell, AT(label, to));
}
