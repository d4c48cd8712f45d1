// Wear. The brief is README.md, beside this file, or `erosion show mountains`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;  // Rock that the river is carrying through this hex.
layout(r32f) uniform readonly image2D uplift;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D area;  // How many hexes drain through this one.
layout(rgba32f) uniform writeonly image2D work;  // (lift, cut, surf, ceiling)
layout(r32f) uniform writeonly image2D carried;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = imageLoad(height, cell).r;

    // TODO: work out the lift, the cut, the surf and the ceiling.

    imageStore(work, cell, vec4(0.0, 0.0, 0.0, here));
    imageStore(carried, cell, vec4(0.0));
}
