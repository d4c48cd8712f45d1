// Workgroups of 3x5; frost and thaw are separate branches, with scalar sums.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D snow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform readonly image2D days;
layout(rgba32f) uniform writeonly image2D sky;
layout(r32f) uniform writeonly image2D next_snow;
uniform float melt_rate;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    float chill = imageLoad(height, cell).r * 6.5 / 1000.0, pack = imageLoad(snow, cell).r;
    float fallen = 0.0, rained = 0.0, melted = 0.0, demand = 0.0;
    int d = 0;
    while (d < imageSize(days).x) {
        vec3 day = imageLoad(days, ivec2(d++, 0)).xyz;
        if (imageLoad(kind, cell).r == OUTLET) day.x = 0.0;
        float t = day.y - chill;
        fallen += day.x;
        if (t <= 0.0) {
            pack += day.x;
            continue;
        }
        if (t < 1.0) pack += day.x * (1.0 - t);
        rained += t < 1.0 ? day.x * t : day.x;
        demand += t * day.z;
        melted += min(pack, t * melt_rate);
        pack = max(pack - t * melt_rate, 0.0);
    }
    imageStore(sky, cell, vec4(fallen, rained + melted, demand, melted));
    imageStore(next_snow, cell, vec4(pack));
}
