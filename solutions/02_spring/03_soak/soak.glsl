// Soak: soil drinks from the film that stands on it.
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
    if (outside(cell, imageSize(film))) return;

    float standing = imageLoad(film, cell).r;
    float moisture = imageLoad(soil, cell).r;
    // Soil can be over its capacity, if that has just been lowered.
    float room = max(capacity - moisture, 0.0);
    float took = imageLoad(kind, cell).r == SOIL ? min(min(soak, standing), room) : 0.0;

    // One number is used twice, so the two outputs cannot disagree.
    imageStore(next_film, cell, vec4(standing - took));
    imageStore(next_soil, cell, vec4(moisture + took));
}
