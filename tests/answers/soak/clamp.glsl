// No include, 8x8 groups, one clamp and a mask, and both amounts in a vec2.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
uniform float soak;
uniform float capacity;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (any(greaterThanEqual(p, size))) return;
    vec2 held = vec2(imageLoad(film, p).r, imageLoad(soil, p).r);
    held += vec2(-1, 1) * float(imageLoad(kind, p).r == 0) * clamp(capacity - held.y, 0.0, min(held.x, soak));
    imageStore(next_film, p, held.xxxx);
    imageStore(next_soil, p, held.yyyy);
}
