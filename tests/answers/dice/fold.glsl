// No include and 8x8 groups; one loop folds in the four keys, and every cell rolls before a mask.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32ui) uniform writeonly uimage2D roll;
layout(r32i) uniform writeonly iimage2D wish;
uniform uint seed;
uniform uint stream;
uniform uint tick;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (any(greaterThanEqual(p, size))) return;
    int id = imageLoad(who, p).r;
    uvec4 keys = uvec4(seed, stream, tick, id);
    uint x = 0u;
    for (int i = 0; i < 4; i++) {
        x += keys[i];
        x ^= x >> 16;
        x *= 2146121005u;
        x ^= x >> 15;
        x *= 2221713035u;
        x ^= x >> 16;
    }
    imageStore(roll, p, uvec4(x * uint(id > 0)));
    imageStore(wish, p, ivec4(id > 0 ? int(x / 0x40000000u) : -1));
}
