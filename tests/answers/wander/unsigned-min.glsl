// No include, 8x8 groups, unrolled; less 1 and unsigned, nobody is the largest id.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform writeonly iimage2D next_who;

#define INSIDE(c) all(lessThan(uvec2(c), uvec2(imageSize(who))))
#define BID(c, way) (INSIDE(c) && imageLoad(wish, c).r == way ? uint(imageLoad(who, c).r - 1) : ~0u)

int winner(ivec2 t) {
    if (!INSIDE(t) || imageLoad(who, t).r != 0 || imageLoad(land, t).r == 1) return 0;
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    return int(min(min(BID(t - X, 0), BID(t + X, 1)), min(BID(t - Y, 2), BID(t + Y, 3))) + 1u);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (any(greaterThanEqual(p, size))) return;
    int me = imageLoad(who, p).r, way = imageLoad(wish, p).r;
    int won = winner(p + ivec2(int(way == 0) - int(way == 1), int(way == 2) - int(way == 3)));
    imageStore(next_who, p, ivec4(me == 0 ? won : won == me ? 0 : me));
}
