// No include and no index: subtracts rows and columns with a borrow, in 8x8 groups.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_counts;
uniform int stride;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(counts);
    if (any(greaterThanEqual(p, size))) return;
    ivec2 from = p - ivec2(stride % size.x, stride / size.x);
    if (from.x < 0) from += ivec2(size.x, -1);
    imageStore(next_counts, p, imageLoad(counts, p) + (from.y < 0 ? ivec4(0) : imageLoad(counts, from)));
}
