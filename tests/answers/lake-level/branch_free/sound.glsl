// Workgroups of 64x1; sign() counts the wet cells.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D room;
layout(r32i) uniform readonly iimage2D exit;
layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform writeonly image2D total;
layout(r32i) uniform writeonly iimage2D link;

#define LAKE(image) imageLoad(image, cell_at(imageLoad(exit, cell).r, size))

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(room);
    if (outside(cell, size)) return;
    float deep = max(0.0, imageLoad(room, cell).r - LAKE(drawdown).r);
    imageStore(link, cell, ivec4(WAIT));
    imageStore(total, cell, vec4(deep, sign(deep), 0.0, 0.0));
}
