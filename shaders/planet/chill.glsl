// Chill: air is colder higher up.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D values;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform writeonly image2D temperature;

const float LAPSE = 6.38;  // Degrees a km.
const float MOIST_LAPSE = 4.8;  // Saturated air, as at the equator, cools more slowly.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(values))) return;

    float lapse = mix(LAPSE, MOIST_LAPSE, bell(latitude_of(cell, imageSize(values)), 15.0));
    imageStore(temperature, cell, imageLoad(values, cell) - lapse * max(imageLoad(height, cell), 0.0));
}
