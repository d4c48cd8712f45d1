// Only a candidate divides, so the total is never 0; no %, and 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_land;
uniform uint roll;

uint total_at(int i) { return i < 0 ? 0u : uint(imageLoad(counts, cell_at(i, imageSize(counts))).r); }

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (outside(p, size)) return;
    int i = index_of(p, size), next = imageLoad(land, p).r;
    if (total_at(i) != total_at(i - 1)) {
        uint total = total_at(size.x * size.y - 1);
        if (total_at(i) - 1u == roll - roll / total * total) next = WATER;
    }
    imageStore(next_land, p, ivec4(next));
}
