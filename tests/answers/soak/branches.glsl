// A switch and ifs in place of min and max, in 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
uniform float soak;
uniform float capacity;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(film);
    if (outside(p, size)) return;
    float f = imageLoad(film, p).r, s = imageLoad(soil, p).r, took = soak;
    switch (imageLoad(kind, p).r) {
    case POND:
    case ROCK:
        took = 0.0;
        break;
    default:
        if (took > f) took = f;
        if (s >= capacity) took = 0.0;
        else if (s + took > capacity) took = capacity - s;
    }
    imageStore(next_film, p, vec4(f - took));
    imageStore(next_soil, p, vec4(s + took));
}
