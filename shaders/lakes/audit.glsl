// Audit: what fell, what dried, and the water and the silt that left by an outlet.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D sky;
layout(rg32f) uniform readonly image2D shed;
layout(r32f) uniform readonly image2D flow;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D amounts;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(sky))) return;

    vec2 leaving = vec2(imageLoad(flow, cell).r, imageLoad(spill, cell).x) * float(imageLoad(kind, cell).r == OUTLET);
    imageStore(amounts, cell, vec4(imageLoad(sky, cell).x, imageLoad(shed, cell).y, leaving));
}
