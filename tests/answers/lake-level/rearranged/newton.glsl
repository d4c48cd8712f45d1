// Workgroups of 8x8; puts everything over one denominator.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D next_drawdown;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(drawdown);
    if (outside(cell, size)) return;
    float below = imageLoad(drawdown, cell).r;
    vec4 sums = imageLoad(total, cell);
    float air = below * sums.y + sums.x - imageLoad(volume, cell).r;
    imageStore(next_drawdown, cell, vec4(sums.y < 0.5 ? below : max(air, 0.0) / sums.y));
}
