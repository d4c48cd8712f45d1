// Freeze: 1 where sea water would.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D heat;
layout(r32f) uniform writeonly image2D frozen;

uniform int season;

const float FREEZING = -1.8;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(heat))) return;

    imageStore(frozen, cell, vec4(imageLoad(heat, cell)[season + 1] < FREEZING));
}
