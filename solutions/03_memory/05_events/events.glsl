// Events: each slot of a short, dense list searches the running totals for the move that belongs in it.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D slots;  // Each slot's number. It has the list's size; the next three have the map's.
layout(r32i) uniform readonly iimage2D counts;  // How many walkers left this cell or an earlier one.
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(rgba32i) uniform writeonly iimage2D moves;  // (id, x, y, wish)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(slots))) return;

    int slot = imageLoad(slots, cell).r;
    ivec2 map = imageSize(counts);

    // The answer is always from `low` to `high`: the first cell whose total is above the slot's number.
    int low = 0;
    int high = map.x * map.y - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (imageLoad(counts, cell_at(middle, map)).r > slot) high = middle;
        else low = middle + 1;
    }
    ivec2 from = cell_at(low, map);
    // If even the last cell's total is not above it, there are fewer moves than slots.
    bool used = imageLoad(counts, from).r > slot;

    imageStore(moves, cell, used ? ivec4(imageLoad(who, from).r, from, imageLoad(wish, from).r) : ivec4(0));
}
