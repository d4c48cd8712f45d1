// Two loads a turn, stopping at the cell where the total rises past the slot, in 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D slots;
layout(r32i) uniform readonly iimage2D counts;
layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(rgba32i) uniform writeonly iimage2D moves;

#define TOTAL(i) ((i) < 0 ? 0 : imageLoad(counts, cell_at(i, map)).r)

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(slots);
    if (outside(p, size)) return;
    ivec2 map = imageSize(who);
    int slot = imageLoad(slots, p).r, low = 0, high = map.x * map.y - 1;
    ivec4 move = ivec4(0);
    do {
        int middle = low + (high - low) / 2;
        if (TOTAL(middle) <= slot) low = middle + 1;
        else if (TOTAL(middle - 1) > slot) high = middle - 1;
        else {
            move.yz = cell_at(middle, map);
            move.xw = ivec2(imageLoad(who, move.yz).r, imageLoad(wish, move.yz).r);
            break;
        }
    } while (low <= high);
    imageStore(moves, p, move);
}
