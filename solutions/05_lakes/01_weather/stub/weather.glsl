// Weather. The brief is README.md, beside this file, or `erosion show weather`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D snow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform readonly image2D days;  // One row, with a texel a day: (fall, warmth, thirst, unused)
layout(rgba32f) uniform writeonly image2D sky;  // (fallen, water, demand, melted)
layout(r32f) uniform writeonly image2D next_snow;

uniform float melt_rate;

const float LAPSE = 0.0065;  // Degrees a metre.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float lying = imageLoad(snow, cell).r;
    vec4 totals = vec4(0.0);

    // TODO: go through the days in order.

    imageStore(sky, cell, totals);
    imageStore(next_snow, cell, vec4(lying));
}
