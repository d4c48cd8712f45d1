// A function with inout arguments spends the allowance, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
layout(r32f) uniform writeonly image2D dried;
uniform float sun;

void spend(inout float store, inout float left) {
    float part = store < left ? store : left;
    store -= part;
    left -= part;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (outside(p, size)) return;
    float f = imageLoad(film, p).r, s = imageLoad(soil, p).r, left = sun;
    spend(f, left);
    spend(s, left);
    imageStore(next_film, p, vec4(f));
    imageStore(next_soil, p, vec4(s));
    imageStore(dried, p, vec4(sun - left));
}
