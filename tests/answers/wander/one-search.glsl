// No helper function: one search from the largest int serves both ends, in 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "walkers.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32i) uniform readonly iimage2D who;
layout(r32i) uniform readonly iimage2D wish;
layout(r32i) uniform readonly iimage2D land;
layout(r32i) uniform writeonly iimage2D next_who;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(who);
    if (outside(p, size)) return;
    int me = imageLoad(who, p).r, best = 0x7fffffff;
    ivec2 t = me > 0 ? p + NEIGHBOURS[imageLoad(wish, p).r] : p;
    bool found = false;
    if (on_map(t, size) && imageLoad(who, t).r == 0 && imageLoad(land, t).r != WATER) {
        for (int way = 3; way >= 0; way--) {
            ivec2 from = t - NEIGHBOURS[way];
            if (!on_map(from, size) || imageLoad(wish, from).r != way) continue;
            best = min(best, imageLoad(who, from).r);
            found = true;
        }
    }
    imageStore(next_who, p, ivec4(found && (me == 0 || me == best) ? best - me : me));
}
