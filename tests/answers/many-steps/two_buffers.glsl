// Few threads, and a ping-pong in shared memory with one barrier a step.
#version 430
#include "river_law.glsl"
layout(local_size_x = 16, local_size_y = 8) in;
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
shared float t[2][3][1024];
int now = 0;
#define I(s) ((s).y * 32 + (s).x)
vec3 AT(ivec2 s) { return vec3(t[now][0][I(s)], t[now][1][I(s)], t[now][2][I(s)]); }
void set(int into, ivec2 s, vec3 v) { for (int c = 0; c < 3; c++) t[into][c][I(s)] = v[c]; }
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
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 20 - 6;
    for (int i = int(gl_LocalInvocationIndex); i < 1024; i += 128) set(0, ivec2(i & 31, i >> 5), get(corner + ivec2(i & 31, i >> 5)));
    for (int n = 28; n >= 20; n -= 4) {
        barrier();
        for (int i = int(gl_LocalInvocationIndex); i < n * n; i += 128) {
            ivec2 s = ivec2(i % n, i / n) + (32 - n) / 2;
            if (n == 20) put(corner + s, stepped(s));
            else set(1 - now, s, stepped(s));
        }
        now = 1 - now;
    }
}
