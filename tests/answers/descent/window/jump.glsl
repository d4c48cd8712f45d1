// Workgroups of 3x5; a cell that points to itself is left alone.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D label;
layout(r32f) uniform readonly image2D highest;
layout(r32i) uniform writeonly iimage2D next_label;
layout(r32f) uniform writeonly image2D next_highest;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(label);
    if (outside(cell, size)) return;
    int to = imageLoad(label, cell).r;
    float top = imageLoad(highest, cell).r;
    if (to != index_of(cell, size)) {
        ivec2 target = cell_at(to, size);
        if (imageLoad(highest, target).r > top) top = imageLoad(highest, target).r;
        to = imageLoad(label, target).r;
    }
    imageStore(next_label, cell, ivec4(to));
    imageStore(next_highest, cell, vec4(top));
}
