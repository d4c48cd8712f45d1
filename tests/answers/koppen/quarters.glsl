// Four quarters as vec3s, and every rule multiplied out so that nothing is divided; 8x8 groups.
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform readonly image2D warmth_1;
layout(rgba32f) uniform readonly image2D warmth_2;
layout(rgba32f) uniform readonly image2D warmth_3;
layout(rgba32f) uniform readonly image2D rain_1;
layout(rgba32f) uniform readonly image2D rain_2;
layout(rgba32f) uniform readonly image2D rain_3;
layout(r32i) uniform writeonly iimage2D koppen;

#define SUM(a, b) dot(a + b, vec3(1.0))
#define FOLD(f, a, b) f(f(f(a.x, b.x), f(a.y, b.y)), f(a.z, b.z))

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(koppen);
    if (any(greaterThanEqual(c, size))) return;
    vec4 t1 = imageLoad(warmth_1, c), t2 = imageLoad(warmth_2, c), t3 = imageLoad(warmth_3, c);
    vec4 p1 = imageLoad(rain_1, c), p2 = imageLoad(rain_2, c), p3 = imageLoad(rain_3, c);
    vec3 ta = vec3(t1.w, t2.xy), tb = vec3(t2.zw, t3.x), tc = t3.yzw, td = t1.xyz;
    vec3 pa = vec3(p1.w, p2.xy), pb = vec3(p2.zw, p3.x), pc = p3.yzw, pd = p1.xyz;
    vec3 one = vec3(SUM(pa, pb), FOLD(min, pa, pb), FOLD(max, pa, pb)), two = vec3(SUM(pc, pd), FOLD(min, pc, pd), FOLD(max, pc, pd));
    bool north = SUM(ta, tb) >= SUM(tc, td);
    vec3 s = north ? one : two, w = north ? two : one;
    float heat = SUM(ta, tb) + SUM(tc, td), year = s.x + w.x, dry = min(s.y, w.y);
    float hot = max(FOLD(max, ta, tb), FOLD(max, tc, td)), cold = min(FOLD(min, ta, tb), FOLD(min, tc, td));
    float limit = heat + (3.0 * w.x >= 7.0 * s.x ? 0.0 : 3.0 * s.x >= 7.0 * w.x ? 168.0 : 84.0);
    bool ds = s.y < 40.0 && 3.0 * s.y < w.z, dw = 10.0 * w.y < s.z;
    int second = ds && (!dw || w.x >= s.x) ? 0 : dw ? 1 : 2;
    float cool = dot(step(t1, vec4(10.0)) + step(t2, vec4(10.0)) + step(t3, vec4(10.0)), vec4(1.0));
    int third = hot >= 22.0 ? 0 : cool <= 8.0 ? 1 : 2 + int(cold < -38.0);
    int k = cold > 0.0 ? 7 + 3 * second + third : 16 + 4 * second + third;
    k = cold >= 18.0 ? int(dry < 60.0) * (1 + int(25.0 * dry + year < 2500.0)) : k;
    k = hot <= 10.0 ? 28 + int(hot <= 0.0) : k;
    k = 6.0 * year < 10.0 * limit ? 3 + 2 * int(6.0 * year >= 5.0 * limit) + int(heat < 216.0) : k;
    imageStore(koppen, c, ivec4(k));
}
