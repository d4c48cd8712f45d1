// Wander. The brief is README.md, beside this file, or `erosion show wander`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform writeonly iimage2D next_who;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(who);
    if (outside(cell, size)) return;

    // TODO: if a walker is here, does it leave? If nobody is, does anyone arrive?
    int here = imageLoad(who, cell).r;

    imageStore(next_who, cell, ivec4(here));
}
