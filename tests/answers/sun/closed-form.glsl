// No include and 8x8 groups; each output has a formula of its own.
#version 430

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
layout(r32f) uniform writeonly image2D dried;
uniform float sun;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (any(greaterThanEqual(p, size))) return;
    vec4 f = imageLoad(film, p), s = imageLoad(soil, p);
    imageStore(dried, p, min(f + s, sun));
    imageStore(next_film, p, max(f - sun, 0.0));
    imageStore(next_soil, p, clamp(f + s - sun, vec4(0), s));
}
