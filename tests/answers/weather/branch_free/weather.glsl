// Workgroups of 64x1; masks in place of branches, and fused multiply-adds.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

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
    float open = float(imageLoad(kind, cell).r != OUTLET), h = imageLoad(height, cell).r;
    float pack = imageLoad(snow, cell).r;
    vec4 sums = vec4(0.0);
    for (int d = 0; d != imageSize(days).x; ++d) {
        vec4 day = imageLoad(days, ivec2(d, 0));
        float warm = max(0.0, fma(h, -0.0065, day.y));
        vec2 parts = open * day.x * mix(vec2(1.0, 0.0), vec2(0.0, 1.0), min(warm, 1.0));
        pack += parts.x;
        float melt = min(warm * melt_rate, pack);
        pack -= melt;
        sums += vec4(open * day.x, parts.y, warm * day.z, 0.0) + melt * vec4(0.0, 1.0, 0.0, 1.0);
    }
    imageStore(next_snow, cell, vec4(pack));
    imageStore(sky, cell, sums);
}
