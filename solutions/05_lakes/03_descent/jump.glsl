// Jump: each cell points to where its target points, so every pass doubles how far it has seen.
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

    ivec2 target = cell_at(imageLoad(label, cell).r, size);

    imageStore(next_label, cell, ivec4(imageLoad(label, target).r));
    imageStore(next_highest, cell, vec4(max(imageLoad(highest, cell).r, imageLoad(highest, target).r)));
}
