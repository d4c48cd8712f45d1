// Rain. The brief is README.md, beside this file, or `erosion show rain`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D vapour;  // (vapour, all that has fallen, all that has risen, what fell in the last round)
layout(rgba32f) uniform readonly image2D faces;  // The flow out (east, north-east, north-west), and 1 at sea or 0 on land.
layout(rg32f) uniform readonly image2D clouds;  // (the share that falls in a round, what the air can hold)
layout(rgba32f) uniform writeonly image2D next_vapour;

uniform float mixing;
uniform float drying;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(vapour);
    if (outside(cell, size)) return;

    vec4 held = imageLoad(vapour, cell);

    // TODO: carry the vapour as you did heat. Then let some fall and some rise, and book both.

    imageStore(next_vapour, cell, held);
}
