// Counts the wet neighbours and multiplies the conditions, in 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform writeonly iimage2D counts;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (outside(p, size)) return;
    int wet = 0;
    for (int i = 0; i < NEIGHBOURS.length(); i++)
        wet += on_map(p - NEIGHBOURS[i], size) ? imageLoad(land, p - NEIGHBOURS[i]).r & WATER : 0;
    imageStore(counts, p, ivec4(sign(wet) * int(imageLoad(land, p).r == SOIL) * int(imageLoad(who, p).r == 0)));
}
