// Shore: 1 in each cell that the spring could flood next, and 0 elsewhere.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform writeonly iimage2D counts;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(land);
    if (outside(cell, size)) return;

    bool touches_water = false;
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = cell + NEIGHBOURS[i];
        if (on_map(neighbour, size) && imageLoad(land, neighbour).r == WATER) touches_water = true;
    }
    bool soil = imageLoad(land, cell).r == SOIL;
    // The spring must not drown anyone, walker or shrub.
    bool vacant = imageLoad(who, cell).r == 0;

    imageStore(counts, cell, ivec4(int(soil && vacant && touches_water)));
}
