// No include, 8x8 groups, unrolled; adds each column first.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba32f) uniform readonly image2D amounts;
layout(rgba32f) uniform writeonly image2D next_amounts;

vec4 at(int x, int y) {
    return all(lessThan(ivec2(x, y), imageSize(amounts))) ? imageLoad(amounts, ivec2(x, y)) : vec4(0);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(next_amounts);
    if (any(greaterThanEqual(p, size))) return;
    int x = p.x << 1, y = p.y << 1;
    imageStore(next_amounts, p, (at(x, y) + at(x, y + 1)) + (at(x + 1, y) + at(x + 1, y + 1)));
}
