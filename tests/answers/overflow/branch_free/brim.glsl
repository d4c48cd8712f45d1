// Workgroups of 64x1; a mask in place of the branch, and a clamp for the seep.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(rg32f) uniform readonly image2D shed;
layout(r32i) uniform readonly iimage2D exit;
layout(rgba32f) uniform readonly image2D total;
layout(rg32f) uniform writeonly image2D spill;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(shed);
    if (outside(cell, size)) return;
    vec2 lake = imageLoad(total, cell).xy * float(imageLoad(exit, cell).r == index_of(cell, size));
    float seep = clamp(0.1 * lake.y - 0.09 * lake.x, 0.0, 0.01 * lake.x);
    imageStore(link, cell, ivec4(WAIT));
    imageStore(spill, cell, vec4(seep, dot(lake, vec2(-1.0, 1.0)) + imageLoad(shed, cell).x, 0.0, 0.0));
}
