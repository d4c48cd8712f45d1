// Sources: what the air tends to here.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D heat;
layout(rgba32f) uniform readonly image2D balance;
layout(r32f) uniform readonly image2D height;
layout(rgba32f) uniform writeonly image2D source;  // (air, maritime air, the warmth that currents have brought, 0)

uniform int season;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(heat))) return;

    float anomaly = (imageLoad(heat, cell) - imageLoad(balance, cell))[season + 1];
    imageStore(source, cell, vec4(1.0, imageLoad(height, cell).r <= 0.0, anomaly, 0.0));
}
