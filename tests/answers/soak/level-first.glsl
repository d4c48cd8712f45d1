// Finds the new moisture first and the transfer from that, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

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
    float f = imageLoad(film, p).r, s = imageLoad(soil, p).r;
    float wetter = imageLoad(kind, p).r == SOIL ? max(s, min(capacity, s + min(f, soak))) : s;
    imageStore(next_soil, p, vec4(wetter));
    imageStore(next_film, p, vec4(max(f - (wetter - s), 0.0)));
}
