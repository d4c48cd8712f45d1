// Ones: each cell counts 1, in one of four channels by turns, so that no channel's total passes 2^24.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D donors;
layout(r32i) uniform writeonly iimage2D link;
layout(rgba32f) uniform writeonly image2D total;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(donors);
    if (outside(cell, size)) return;

    imageStore(link, cell, ivec4(WAIT));
    imageStore(total, cell, vec4(equal(ivec4(index_of(cell, size) & 3), ivec4(0, 1, 2, 3))));
}
