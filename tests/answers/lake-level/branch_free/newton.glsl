// Workgroups of 64x1; a mask and a reciprocal in place of the guard.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D next_drawdown;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(drawdown);
    if (outside(cell, size)) return;
    vec2 sums = imageLoad(total, cell).xy;
    float gain = sign(sums.y) / max(sums.y, 1.0);
    imageStore(next_drawdown, cell, max(imageLoad(drawdown, cell) + gain * (sums.x - imageLoad(volume, cell)), 0.0));
}
