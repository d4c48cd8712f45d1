// Workgroups of 64x1; masks in place of branches, and one vector of changes.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(rg32f) uniform readonly image2D ground;
layout(rgba32f) uniform readonly image2D work;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform readonly iimage2D donors;
layout(rg32f) uniform writeonly image2D next_ground;

const ivec2 STEPS[8] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, -1), ivec2(-1, 1), ivec2(1, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;
    vec4 cuts = imageLoad(work, cell);
    float load = cuts.x + cuts.y;
    for (int i = 7; i >= 0; i--) {
        int gives = imageLoad(donors, cell).r >> i & 1;
        load += float(gives) * imageLoad(spill, cell + gives * STEPS[i]).x;
    }
    imageStore(next_ground, cell, imageLoad(ground, cell) + vec4(-cuts.y, min(load, cuts.z) - cuts.x, 0.0, 0.0));
}
