// Workgroups of 3x5; compares before it subtracts.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform writeonly image2D total;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    int lake = imageLoad(exit, cell).r;
    float bed = imageLoad(room, cell).r, surface = imageLoad(drawdown, ivec2(lake % size.x, lake / size.x)).r;
    if (bed > surface) imageStore(total, cell, vec4(bed - surface, 1.0, 0.0, 0.0));
    else imageStore(total, cell, vec4(0.0));
    imageStore(link, cell, ivec4(WAIT));
}
