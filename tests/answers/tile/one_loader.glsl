// One thread loads it all, through an out parameter, with the corner in a shared scalar.
#version 430
#include "river_law.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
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
shared float h[12][12], w[12][12], s[12][12];
shared ivec2 corner;
void split(vec3 v, out float a, out float b, out float c) { a = v.x; b = v.y; c = v.z; }
void wait() { barrier(); }
vec3 AT(ivec2 p) { return vec3(h[p.x][p.y], w[p.x][p.y], s[p.x][p.y]); }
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
    if (gl_LocalInvocationIndex == 63u) corner = ivec2(gl_WorkGroupID.xy) * 8 - 2;
    wait();
    if (gl_LocalInvocationIndex == 0u)
        for (int x = 0; x < 12; x++) for (int y = 0; y < 12; y++) split(get(corner + ivec2(x, y)), h[x][y], w[x][y], s[x][y]);
    wait();
    put(corner + 2 + ivec2(gl_LocalInvocationID.xy), stepped(ivec2(gl_LocalInvocationID.xy) + 2));
}
