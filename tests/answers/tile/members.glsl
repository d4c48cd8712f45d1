// A struct a slot, one member of which is written while neighbours read the other.
#version 430
#include "river_law.glsl"
layout(local_size_x = 10, local_size_y = 10) in;
layout(r32f) uniform image2D height, water, sediment, next_height, next_water, next_sediment;
const ivec2 D[4] = ivec2[](ivec2(0, 1), ivec2(0, -1), ivec2(1, 0), ivec2(-1, 0));
vec3 get(ivec2 p) {
    p = (p + 8 * imageSize(water)) % imageSize(water);
    return vec3(imageLoad(height, p).r, imageLoad(water, p).r, imageLoad(sediment, p).r);
}
void put(ivec2 p, vec3 v) {
    if (any(greaterThanEqual(p, imageSize(water)))) return;
    imageStore(next_height, p, v.xxxx); imageStore(next_water, p, v.yyyy); imageStore(next_sediment, p, v.zzzz);
}
struct Slot { vec3 state; float drop; };
shared Slot slots[14][14];
#define EACH(from, to) for (int y = from + me.y; y < to; y += 10) for (int x = from + me.x; x < to; x += 10)
float top(ivec2 p) { return slots[p.y][p.x].state.x + slots[p.y][p.x].state.y; }

void main() {
    ivec2 me = ivec2(gl_LocalInvocationID.xy), p = me + 2;
    EACH(0, 14) slots[y][x].state = get(ivec2(gl_WorkGroupID.xy) * 10 + ivec2(x, y) - 2);
    barrier();
    EACH(1, 13) {
        slots[y][x].drop = 0.0;
        for (int k = 0; k < 4; k++) slots[y][x].drop += squared_fall(top(ivec2(x, y)), top(ivec2(x, y) + D[k]));
    }
    barrier();
    Slot own = slots[p.y][p.x];
    float delta = cut(own.drop, own.state.y, own.state.z);
    vec3 v = own.state + vec3(-delta, vec2(rain, delta) - own.drop * outflow(own.drop, own.state.y) * own.state.yz);
    for (int k = 0; k < 4; k++) {
        Slot n = slots[p.y + D[k].y][p.x + D[k].x];
        v.yz += squared_fall(top(p + D[k]), top(p)) * outflow(n.drop, n.state.y) * n.state.yz;
    }
    put(ivec2(gl_GlobalInvocationID.xy), v);
}
