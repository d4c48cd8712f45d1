// Turn. The brief is README.md, beside this file, or `erosion show join-basins`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D donors;  // Bit k is set if the neighbour in way k drains here.
layout(r32i) uniform readonly iimage2D label;
layout(rg32ui) uniform readonly uimage2D lowest;  // The least key at this cell or upstream of it.
layout(r32i) uniform writeonly iimage2D next_receiver;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(receiver);
    if (outside(cell, size)) return;

    int to = imageLoad(receiver, cell).r;

    // TODO: if this cell is on the path from its basin's lowest pass to its pit, point it the other way.

    imageStore(next_receiver, cell, ivec4(to));
}
