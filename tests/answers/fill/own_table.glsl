// Workgroups of 64x1; its own table of steps, and outlets leave early.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform writeonly image2D next_level;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    vec4 bed = imageLoad(height, cell);
    if (bool(imageLoad(outlet, cell).r)) {
        imageStore(next_level, cell, bed);
        return;
    }
    vec4 best = max(bed, imageLoad(level, cell));
    for (int i = 7; i >= 0; i--)
        if (on_map(cell + STEPS[i], size)) best = min(best, max(bed, imageLoad(level, cell + STEPS[i])));
    imageStore(next_level, cell, best);
}
