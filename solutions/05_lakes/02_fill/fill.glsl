// Fill: one round of relaxation. Water can stand no higher than the lowest level around it, nor below the ground.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform writeonly image2D next_level;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float ground = imageLoad(height, cell).r;
    float lowest = imageLoad(level, cell).r;
    for (int way = 0; way < 8; way++) {
        if (has_neighbour(cell, way, size)) lowest = min(lowest, imageLoad(level, neighbour_of(cell, way, size)).r);
    }
    bool drains = imageLoad(outlet, cell).r != 0;

    // min and max only choose, so every level is some cell's height, to the bit.
    imageStore(next_level, cell, vec4(drains ? ground : max(ground, lowest)));
}
