// Drop total. The brief is README.md, beside this file, or `erosion show drop-total`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform writeonly image2D drop;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: add up the squared falls to the four neighbours.
    float total = 0.0;

    imageStore(drop, cell, vec4(total));
}
