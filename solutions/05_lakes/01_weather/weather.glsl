// Weather: each cell lives through all the days of a step, and reports their totals.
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
    if (outside(cell, imageSize(height))) return;

    float lying = imageLoad(snow, cell).r;
    vec4 totals = vec4(0.0);
    float chill = LAPSE * imageLoad(height, cell).r;
    bool counts = imageLoad(kind, cell).r != OUTLET;
    for (int d = 0; d < imageSize(days).x; d++) {
        vec4 day = imageLoad(days, ivec2(d, 0));
        float warmth = day.y - chill;
        float thaw = max(warmth, 0.0);
        float fall = counts ? day.x : 0.0;
        float rain = fall * clamp(warmth, 0.0, 1.0);

        // Today's melt depends on all the days before, which is why this loop cannot be split among threads.
        float pack = lying + (fall - rain);
        float melt = min(pack, melt_rate * thaw);
        lying = pack - melt;
        totals += vec4(fall, rain + melt, day.z * thaw, melt);
    }

    imageStore(sky, cell, totals);
    imageStore(next_snow, cell, vec4(lying));
}
