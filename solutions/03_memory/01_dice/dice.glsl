// Dice: each walker's random bits are a hash of who it is and when, so no thread depends on another.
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

// Unsigned arithmetic wraps at 2^32 on every GPU, and exactly as numpy's does.
uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

// Scrambling between the keys keeps tick 1 of walker 2 apart from tick 2 of walker 1.
uint draw(uint id) {
    return scramble(scramble(scramble(scramble(seed) + stream) + tick) + id);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(who))) return;

    int here = imageLoad(who, cell).r;
    bool walker = here > 0;
    uint bits = walker ? draw(uint(here)) : 0u;

    imageStore(roll, cell, uvec4(bits));
    imageStore(wish, cell, ivec4(walker ? int(bits >> 30) : STAY));
}
