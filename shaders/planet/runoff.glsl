// Runoff: the metres a year that do not evaporate, by Turc and Pike's curve.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D year;
layout(rgba32f) uniform writeonly image2D total;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(year))) return;

    vec2 water = imageLoad(year, cell).xy;
    imageStore(total, cell, vec4(water.x * (1.0 - water.y / max(length(water), 1.0)) / 1000.0, 0.0, 0.0, 0.0));
}
