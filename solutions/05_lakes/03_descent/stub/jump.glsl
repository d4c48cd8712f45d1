// Jump. The brief is README.md, beside this file, or `erosion show descent`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D label;  // The index of a cell further down the path.
layout(r32f) uniform readonly image2D highest;  // The highest ground on the way there.
layout(r32i) uniform writeonly iimage2D next_label;
layout(r32f) uniform writeonly image2D next_highest;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(label);
    if (outside(cell, size)) return;

    // TODO: take over what the cell that this one points to has learned.

    imageStore(next_label, cell, imageLoad(label, cell));
    imageStore(next_highest, cell, imageLoad(highest, cell));
}
