// Soak. The brief is README.md, beside this file, or `erosion show soak`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;

uniform float soak;
uniform float capacity;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(film);
    if (outside(cell, size)) return;

    float standing = imageLoad(film, cell).r;
    float moisture = imageLoad(soil, cell).r;

    // TODO: work out how much the soil takes, and move that from one to the other.

    imageStore(next_film, cell, vec4(standing));
    imageStore(next_soil, cell, vec4(moisture));
}
