// Sun. The brief is README.md, beside this file, or `erosion show sun`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D film;
layout(r32f) uniform readonly image2D soil;
layout(r32f) uniform writeonly image2D next_film;
layout(r32f) uniform writeonly image2D next_soil;
layout(r32f) uniform writeonly image2D dried;

uniform float sun;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(film);
    if (outside(cell, size)) return;

    float standing = imageLoad(film, cell).r;
    float moisture = imageLoad(soil, cell).r;

    // TODO: take from the film, then from the soil, and store how much was taken.

    imageStore(next_film, cell, vec4(standing));
    imageStore(next_soil, cell, vec4(moisture));
    imageStore(dried, cell, vec4(0.0));
}
