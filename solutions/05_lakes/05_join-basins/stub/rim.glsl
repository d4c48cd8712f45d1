// Rim. The brief is README.md, beside this file, or `erosion show join-basins`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "basins.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D label;  // The index of the pit or outlet that this cell drains to.
layout(r32i) uniform readonly iimage2D outlet;
layout(rg32ui) uniform writeonly uimage2D lowest;  // A key, or NO_PASS.
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: if this cell's basin is closed, find the lowest key among its steps into other basins.
    uvec2 least = NO_PASS;

    imageStore(lowest, cell, uvec4(least, 0u, 0u));
    imageStore(link, cell, ivec4(DONE));
}
