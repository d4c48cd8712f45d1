// Workgroups of 8x8; the seep is found from what the lake lacks.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(rg32f) uniform readonly image2D shed;
layout(r32i) uniform readonly iimage2D exit;
layout(rgba32f) uniform readonly image2D total;
layout(rg32f) uniform writeonly image2D spill;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(shed);
    if (outside(cell, size)) return;
    float runoff = imageLoad(shed, cell).x, capacity = imageLoad(total, cell).x;
    float lack = capacity - imageLoad(total, cell).y;
    bool is_exit = imageLoad(exit, cell).r == cell.x + cell.y * size.x;
    vec2 rule = is_exit ? vec2(0.1 * max(0.1 * capacity - max(lack, 0.0), 0.0), runoff - lack) : vec2(0.0, runoff);
    imageStore(spill, cell, vec4(rule, 0.0, 0.0));
    imageStore(link, cell, ivec4(WAIT));
}
