// Sun: takes up to its allowance from each cell, the film first, and says how much it took.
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
    if (outside(cell, imageSize(film))) return;

    float standing = imageLoad(film, cell).r;
    float moisture = imageLoad(soil, cell).r;
    float from_film = min(sun, standing);
    float from_soil = min(sun - from_film, moisture);

    imageStore(next_film, cell, vec4(standing - from_film));
    imageStore(next_soil, cell, vec4(moisture - from_soil));
    // The ledger gets what was really taken, which on dry ground is less than the allowance.
    imageStore(dried, cell, vec4(from_film + from_soil));
}
