// Seep. The brief is README.md, beside this file, or `erosion show seep`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D counts;  // How many candidates there are up to this cell, itself included.
layout(r32i) uniform writeonly iimage2D next_land;

uniform uint roll;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(land);
    if (outside(cell, size)) return;

    // TODO: if this is the chosen candidate, it becomes WATER.
    int kind = imageLoad(land, cell).r;

    imageStore(next_land, cell, ivec4(kind));
}
