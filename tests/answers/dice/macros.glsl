// Macros, 3x5 groups, an early return and bitfieldExtract.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32ui) uniform writeonly uimage2D roll;
layout(r32i) uniform writeonly iimage2D wish;
uniform uint seed;
uniform uint stream;
uniform uint tick;

#define FOLD(x, by) ((x) ^ ((x) >> by))
#define MIX(x) FOLD(FOLD(FOLD(x, 16u) * 0x7FEB352DU, 15u) * 0x846CA68BU, 16u)

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (outside(p, size)) return;
    if (imageLoad(who, p).r < 1) {
        imageStore(wish, p, ivec4(STAY));
        imageStore(roll, p, uvec4(0));
        return;
    }
    uint a = stream + MIX(seed), b = tick + MIX(a), c = uint(imageLoad(who, p).r) + MIX(b), d = MIX(c);
    imageStore(wish, p, ivec4(bitfieldExtract(d, 30, 2)));
    imageStore(roll, p, uvec4(d));
}
