// Hex gradient. The brief is README.md, beside this file, or `erosion show hex-gradient`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(rg32f) uniform writeonly image2D gradient;  // (towards the east, towards the north)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(values);
    if (outside(cell, size)) return;

    vec2 total = vec2(0.0);

    // TODO: add up each neighbour's rise, times the direction to it.

    imageStore(gradient, cell, vec4(total, 0.0, 0.0));
}
