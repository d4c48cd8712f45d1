// Clamped loads fill a matrix and weights of 0 drop the repeats, in 64x1 groups.
#version 430

layout(local_size_x = 64, local_size_y = 1) in;

layout(rgba32f) uniform readonly image2D amounts;
layout(rgba32f) uniform writeonly image2D next_amounts;

void main() {
    ivec2 a = 2 * ivec2(gl_GlobalInvocationID.xy), size = imageSize(amounts);
    if (a.x >= size.x || a.y >= size.y) return;
    ivec2 b = min(a + 1, size - 1);
    mat4 block = mat4(imageLoad(amounts, a), imageLoad(amounts, ivec2(b.x, a.y)),
                      imageLoad(amounts, ivec2(a.x, b.y)), imageLoad(amounts, b));
    vec2 there = vec2(b - a);
    imageStore(next_amounts, a / 2, block * vec4(1, there, there.x * there.y));
}
