// Settled: DONE, except at an exit whose drawdown has just moved by more than float32 can help.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D drawdown;
layout(r32f) uniform readonly image2D before;
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform readonly iimage2D exit;
layout(r32i) uniform writeonly iimage2D link;

const float LEVEL_ENOUGH = 1e-4;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(drawdown);
    if (outside(cell, size)) return;

    float was = imageLoad(before, cell).r;
    vec4 lake = imageLoad(total, cell);
    float allowed = LEVEL_ENOUGH + 2e-6 * (was + lake.x / max(lake.y, 1.0));
    bool moving = imageLoad(exit, cell).r == index_of(cell, size) && abs(imageLoad(drawdown, cell).r - was) > allowed;
    imageStore(link, cell, ivec4(moving ? WAIT : DONE));
}
