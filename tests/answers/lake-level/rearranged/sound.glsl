// Workgroups of 8x8; takes the drawdown, or the whole room if that is less.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform writeonly image2D total;
layout(r32i) uniform writeonly iimage2D link;

#define AT(image, index) imageLoad(image, ivec2((index) % size.x, (index) / size.x))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    float bed = imageLoad(room, cell).r, drop = AT(drawdown, imageLoad(exit, cell).r).r;
    imageStore(total, cell, vec4(bed - min(bed, drop), 1.0 - step(bed, drop), 0.0, 0.0));
    imageStore(link, cell, ivec4(WAIT));
}
