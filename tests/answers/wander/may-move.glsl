// The verdict is a function of the walker, not of the target, in 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform writeonly iimage2D next_who;

ivec2 target(ivec2 c) { return c + NEIGHBOURS[imageLoad(wish, c).r]; }
int id(ivec2 c) { return on_map(c, imageSize(who)) ? imageLoad(who, c).r : -1; }

bool moves(ivec2 c) {
    if (id(c) <= 0) return false;
    ivec2 to = target(c);
    if (id(to) != 0 || imageLoad(land, to).r == WATER) return false;
    for (int i = 0; i < 4; i++) {
        ivec2 rival = to + NEIGHBOURS[i];
        if (id(rival) > 0 && id(rival) < id(c) && target(rival) == to) return false;
    }
    return true;
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (outside(p, size)) return;
    int next = moves(p) ? 0 : id(p);
    for (int i = 0; i < 4; i++) {
        ivec2 n = p + NEIGHBOURS[i];
        if (moves(n) && target(n) == p) next = id(n);
    }
    imageStore(next_who, p, ivec4(next));
}
