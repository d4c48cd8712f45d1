// Signed arithmetic that wraps, with masks after the shifts, in 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32ui) uniform writeonly uimage2D roll;
layout(r32i) uniform writeonly iimage2D wish;
uniform uint seed;
uniform uint stream;
uniform uint tick;

int stir(int x) {
    x = (x ^ (x >> 16 & 0xffff)) * 0x7feb352d;
    x = (x ^ (x >> 15 & 0x1ffff)) * int(0x846ca68bu);
    return x ^ (x >> 16 & 0xffff);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (outside(p, size)) return;
    int id = imageLoad(who, p).r;
    int bits = id <= 0 ? 0 : stir(id + stir(int(tick) + stir(int(stream) + stir(int(seed)))));
    imageStore(roll, p, uvec4(bits));
    imageStore(wish, p, ivec4(id <= 0 ? STAY : bits >> 30 & 3));
}
