// Workgroups of 8x8; sums the snowfall, and finds the water from the totals afterwards.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D snow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform readonly image2D days;
layout(rgba32f) uniform writeonly image2D sky;
layout(r32f) uniform writeonly image2D next_snow;
uniform float melt_rate;

#define HERE(image) imageLoad(image, cell)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float pack = HERE(snow).r, fallen = 0.0, frozen = 0.0, melted = 0.0, demand = 0.0;
    for (int d = 0; d < imageSize(days).x; d++) {
        vec4 day = imageLoad(days, ivec2(d, 0));
        float t = max(day.y - 0.0065 * HERE(height).r, 0.0);
        float fall = HERE(kind).r == OUTLET ? 0.0 : day.x;
        float flakes = fall * max(1.0 - t, 0.0);
        float melt = min(pack + flakes, melt_rate * t);
        pack = pack + flakes - melt;
        fallen += fall, frozen += flakes, melted += melt, demand += day.z * t;
    }
    imageStore(sky, cell, vec4(fallen, fallen - frozen + melted, demand, melted));
    imageStore(next_snow, cell, vec4(pack));
}
