// Slots wrap round, so every thread does the same and the spoiled rings hold rubbish.
#version 430
#include "river_law.glsl"
layout(local_size_x = 32, local_size_y = 32) in;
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
shared vec3 t[32][32];
#define AT(s) t[(s).x & 31][(s).y & 31]
float top(ivec2 s) { return AT(s).x + AT(s).y; }
float total(ivec2 s) {
    float sum = 0.0;
    for (int k = 0; k < 4; k++) sum += squared_fall(top(s), top(s + D[k]));
    return sum;
}
vec3 stepped(ivec2 s) {
    vec3 v = AT(s);
    float delta = cut(total(s), v.y, v.z);
    v += vec3(-delta, vec2(rain, delta) - total(s) * outflow(total(s), v.y) * v.yz);
    for (int k = 0; k < 4; k++) v.yz += squared_fall(top(s + D[k]), top(s)) * outflow(total(s + D[k]), AT(s + D[k]).y) * AT(s + D[k]).yz;
    return v;
}

void main() {
    ivec2 s = ivec2(gl_LocalInvocationID.xy), p = ivec2(gl_WorkGroupID.xy) * 20 + s - 6;
    vec3 v = get(p);
    int left = 3;
    while (left-- > 0) {
        AT(s) = v;
        barrier();
        v = stepped(s);
        barrier();
    }
    if (s == clamp(s, 6, 25)) put(p, v);
}
