// Wander: a walker moves when the cell that it leaves and the cell that it enters agree that it does.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform writeonly iimage2D next_who;

int who_at(ivec2 cell) { return imageLoad(who, cell).r; }
int wish_at(ivec2 cell) { return imageLoad(wish, cell).r; }

// Who gets to enter this cell, or 0. Both ends of a move ask this one function, so they cannot disagree.
int winner(ivec2 target, ivec2 size) {
    if (!on_map(target, size)) return 0;
    if (who_at(target) != 0 || imageLoad(land, target).r == WATER) return 0;
    int lowest = 0;
    for (int i = 0; i < 4; i++) {
        ivec2 from = target + NEIGHBOURS[i];
        if (on_map(from, size) && wish_at(from) == (i ^ 1)) {
            if (lowest == 0 || who_at(from) < lowest) lowest = who_at(from);
        }
    }
    return lowest;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(who);
    if (outside(cell, size)) return;

    int here = who_at(cell);
    int way = wish_at(cell);
    bool leaves = way != STAY && winner(cell + NEIGHBOURS[way], size) == here;
    int arrives = winner(cell, size);

    imageStore(next_who, cell, ivec4((leaves ? 0 : here) + arrives));
}
