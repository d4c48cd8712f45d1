// Settle. The brief is README.md, beside this file, or `erosion show mountains`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;
layout(rgba32f) uniform readonly image2D work;  // (lift, cut, surf, ceiling)
layout(r32f) uniform readonly image2D carried;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_load;
layout(rgba32f) uniform writeonly image2D amounts;  // (lift, surf, exported, 0), for the ledger.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = imageLoad(height, cell).r;

    // TODO: gather from the donors, deposit, and apply this hex's own work.

    imageStore(next_height, cell, vec4(here));
    imageStore(next_load, cell, vec4(0.0));
    imageStore(amounts, cell, vec4(0.0));
}
