// Workgroups of 3x5; a 3x3 window that is clamped to the map.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform writeonly image2D next_level;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float low = uintBitsToFloat(0x7f800000u);
    for (int i = 0; i < 9; i++)
        low = min(low, imageLoad(level, clamp(cell + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1)).r);
    float floor_here = imageLoad(height, cell).r;
    imageStore(next_level, cell, vec4(imageLoad(outlet, cell).r != 0 || low < floor_here ? floor_here : low));
}
