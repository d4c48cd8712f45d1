// Workgroups of 3x5; subtracts the shortfall, and branches in place of max.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D next_drawdown;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(drawdown);
    if (outside(cell, size)) return;
    float below = imageLoad(drawdown, cell).r;
    int wet = int(imageLoad(total, cell).y);
    if (wet > 0) {
        below -= (imageLoad(volume, cell).r - imageLoad(total, cell).x) / wet;
        if (below < 0.0) below = 0.0;
    }
    imageStore(next_drawdown, cell, vec4(below));
}
