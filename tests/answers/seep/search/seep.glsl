// Every thread finds the chosen cell by binary search, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform writeonly iimage2D next_land;
uniform uint roll;

int chosen(ivec2 size) {
    int low = 0, high = size.x * size.y - 1;
    uint total = uint(imageLoad(counts, cell_at(high, size)).r);
    if (total == 0u) return -1;
    while (low < high) {
        int middle = (low + high) >> 1;
        if (uint(imageLoad(counts, cell_at(middle, size)).r) <= roll % total) low = middle + 1;
        else high = middle;
    }
    return low;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    if (outside(p, size)) return;
    imageStore(next_land, p, ivec4(index_of(p, size) == chosen(size) ? WATER : imageLoad(land, p).r));
}
