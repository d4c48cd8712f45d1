// No include, 8x8 groups, a line for each side; takes before it gives.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D film;
layout(rgba32f) uniform readonly image2D gifts;
layout(r32f) uniform writeonly image2D next_film;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (any(greaterThanEqual(p, size))) return;
    float depth = imageLoad(film, p).r;
    if (p.y > 0) depth += imageLoad(gifts, p - ivec2(0, 1)).b;
    if (p.x > 0) depth += imageLoad(gifts, p - ivec2(1, 0)).r;
    if (p.y + 1 < size.y) depth += imageLoad(gifts, p + ivec2(0, 1)).a;
    if (p.x + 1 < size.x) depth += imageLoad(gifts, p + ivec2(1, 0)).g;
    imageStore(next_film, p, vec4(depth - dot(imageLoad(gifts, p), vec4(1))));
}
