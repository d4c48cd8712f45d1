// Three cases, each with its own stores, in 64x1 groups; `dried` is before minus after.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
layout(r32f) uniform writeonly image2D dried;
uniform float sun;

#define LEAVE(a, b) { \
    imageStore(next_film, p, vec4(a)); \
    imageStore(next_soil, p, vec4(b)); \
    imageStore(dried, p, vec4((f - (a)) + (s - (b)))); \
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (outside(p, size)) return;
    float f = imageLoad(film, p).r, s = imageLoad(soil, p).r;
    if (f >= sun) LEAVE(f - sun, s)
    else if (f + s > sun) LEAVE(0.0, s - (sun - f))
    else LEAVE(0.0, 0.0)
}
