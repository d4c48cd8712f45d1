// Spill. The brief is README.md, beside this file, or `erosion show spill`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D film;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D gifts;  // To the east, west, south and north.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;

    // TODO: find the drop to each open neighbour, and then the gift to each.
    vec4 drop = vec4(0.0);

    imageStore(gifts, cell, drop);
}
