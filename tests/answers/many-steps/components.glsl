// One vec4 a slot, whose components are written in different phases. Ring 0 never gets a share.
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
shared vec4 t[32][32];

void main() {
    ivec2 s = ivec2(gl_LocalInvocationID.xy), p = ivec2(gl_WorkGroupID.xy) * 20 + s - 6;
    bool inner = s == clamp(s, 1, 30);
    vec3 v = get(p);
    for (int n = 0; n < 3; n++) {
        t[s.y][s.x].x = v.x + v.y;
        barrier();
        float drop = 0.0;
        if (inner) {
            for (int k = 0; k < 4; k++) drop += squared_fall(t[s.y][s.x].r, t[s.y + D[k].y][s.x + D[k].x][0]);
            t[s.y][s.x].zw = outflow(drop, v.y) * v.yz;
        }
        barrier();
        if (inner) {
            float delta = cut(drop, v.y, v.z);
            v += vec3(-delta, vec2(rain, delta) - drop * t[s.y][s.x].zw);
            for (int k = 0; k < 4; k++) v.yz += squared_fall(t[s.y + D[k].y][s.x + D[k].x].x, t[s.y][s.x].x) * t[s.y + D[k].y][s.x + D[k].x].zw;
        }
        barrier();
    }
    if (s == clamp(s, 6, 25)) put(p, v);
}
