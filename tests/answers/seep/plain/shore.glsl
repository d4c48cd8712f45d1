// No include, 8x8 groups, unrolled; a load past the edge is clamped to the cell itself.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform writeonly iimage2D counts;

#define LAND(dx, dy) imageLoad(land, clamp(p + ivec2(dx, dy), ivec2(0), size - 1)).r

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (any(greaterThanEqual(p, size))) return;
    bool wet = any(equal(ivec4(LAND(1, 0), LAND(-1, 0), LAND(0, 1), LAND(0, -1)), ivec4(1)));
    imageStore(counts, p, ivec4(wet && (LAND(0, 0) | imageLoad(who, p).r) == 0));
}
