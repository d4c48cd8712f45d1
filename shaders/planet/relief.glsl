// Relief: ranges are broken into ridges, and continents stand on swells.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D buckled;
layout(r32f) uniform readonly image2D crust;
layout(r32f) uniform readonly image2D shelf;
layout(r32f) uniform readonly image2D ridges;
layout(r32f) uniform readonly image2D swells;
layout(r32f) uniform readonly image2D bumps;
layout(r32f) uniform writeonly image2D uplift;
layout(r32f) uniform writeonly image2D raw;

const float CRAGS = 0.6;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(buckled))) return;

    float crest = 0.3 + 0.7 * max(1.0 - 2.2 * abs(imageLoad(ridges, cell).r), 0.0);
    float lift = imageLoad(buckled, cell).r * crest * (0.6 + 0.4 * imageLoad(crust, cell).r);
    float base = 0.45 * imageLoad(shelf, cell).r + imageLoad(swells, cell).r - 0.25;
    imageStore(uplift, cell, vec4(lift));
    imageStore(raw, cell, vec4((base > 0.0 ? 0.35 : 1.0) * base + 0.6 * lift + (0.07 + CRAGS * max(lift, 0.0)) * imageLoad(bumps, cell).r));
}
