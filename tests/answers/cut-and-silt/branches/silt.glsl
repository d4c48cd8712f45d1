// Workgroups of 3x5; walks the set bits, and adds its own cuts last.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(rg32f) uniform readonly image2D ground;
layout(rgba32f) uniform readonly image2D work;
layout(rg32f) uniform readonly image2D spill;
layout(r32i) uniform readonly iimage2D donors;
layout(rg32f) uniform writeonly image2D next_ground;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;
    vec4 cuts = imageLoad(work, cell), layers = imageLoad(ground, cell);
    float load = 0.0;
    for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1)
        load += imageLoad(spill, neighbour_of(cell, findLSB(rest), size)).x;
    load += cuts.y + cuts.x;
    layers.xy -= cuts.yx;
    if (load > cuts.z) layers.y += cuts.z;
    else layers.y += load;
    imageStore(next_ground, cell, layers);
}
