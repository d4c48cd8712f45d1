// Dice. The brief is README.md, beside this file, or `erosion show dice`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32ui) uniform writeonly uimage2D roll;
layout(r32i) uniform writeonly iimage2D wish;

uniform uint seed;
uniform uint stream;
uniform uint tick;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(who);
    if (outside(cell, size)) return;

    int here = imageLoad(who, cell).r;

    // TODO: if a walker is here, draw its bits and take a direction from them.

    imageStore(roll, cell, uvec4(0u));
    imageStore(wish, cell, ivec4(STAY));
}
