// No include and no index, in 8x8 groups; divides by at least 1 in place of testing the total.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_land;
uniform uint roll;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (any(greaterThanEqual(p, size))) return;
    int k = int(roll % uint(max(imageLoad(counts, size - 1).r, 1)));
    int before = p == ivec2(0) ? 0 : imageLoad(counts, p.x > 0 ? p - ivec2(1, 0) : ivec2(size.x, p.y) - 1).r;
    imageStore(next_land, p, before == k && imageLoad(counts, p).r == k + 1 ? ivec4(1) : imageLoad(land, p));
}
