// Workgroups of 64x1; unsigned index arithmetic, and no remainder.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D label;
layout(r32f) uniform readonly image2D highest;
layout(r32i) uniform writeonly iimage2D next_label;
layout(r32f) uniform writeonly image2D next_highest;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(label);
    if (outside(cell, size)) return;
    uint to = uint(imageLoad(label, cell).r), row = to / uint(size.x);
    ivec2 target = ivec2(to - row * uint(size.x), row);
    vec2 tops = vec2(imageLoad(highest, cell).r, imageLoad(highest, target).r);
    imageStore(next_label, cell, imageLoad(label, target).xxxx);
    imageStore(next_highest, cell, vec4(tops[int(tops.y > tops.x)]));
}
