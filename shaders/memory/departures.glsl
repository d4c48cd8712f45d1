// Departures: 1 in each cell that a walker has just left.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D after;
layout(r32i) uniform writeonly iimage2D counts;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(who))) return;

    int was = imageLoad(who, cell).r;
    imageStore(counts, cell, ivec4(was > 0 && imageLoad(after, cell).r != was));
}
