// Pressure: bands that follow the sun, less what hot land takes off.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform writeonly image2D values;

uniform int season;

const float MONSOON = 0.6;
const float DESERT_LOW = 0.8;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float north = latitude_of(cell, size);
    float shifted = north - 4.0 * float(season);
    float band = -cos(radians(6.0 * shifted)) * (abs(shifted) > 45.0 ? 0.7 : 1.0);
    float heated = MONSOON * clamp(float(season) * north / 25.0, -1.0, 1.0) * clamp((80.0 - abs(north)) / 30.0, 0.0, 1.0);
    float low = imageLoad(height, cell).r > 0.0 ? heated + DESERT_LOW * bell(abs(north) - 30.0, 12.0) : 0.0;
    imageStore(values, cell, vec4(clamp((band - low) / (1.0 + MONSOON), -1.0, 1.0)));
}
