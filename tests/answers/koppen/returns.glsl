// Arrays turned to start at summer, shares by division, and early returns; 3x5 groups.
#version 430
layout(local_size_x = 3, local_size_y = 5) in;
layout(rgba32f) uniform readonly image2D warmth_1;
layout(rgba32f) uniform readonly image2D warmth_2;
layout(rgba32f) uniform readonly image2D warmth_3;
layout(rgba32f) uniform readonly image2D rain_1;
layout(rgba32f) uniform readonly image2D rain_2;
layout(rgba32f) uniform readonly image2D rain_3;
layout(r32i) uniform writeonly iimage2D koppen;

float t[12], p[12];

int classify() {
    float lead = 0.0, mean = 0.0, hot = t[0], cold = t[0];
    int warm = 0;
    for (int m = 0; m < 12; m++) {
        lead += m >= 3 && m < 9 ? t[m] : -t[m];
        mean += t[m];
        hot = max(hot, t[m]);
        cold = min(cold, t[m]);
        if (t[m] > 10.0) warm++;
    }
    mean /= 12.0;
    vec2 sum = vec2(0.0), least = vec2(1e9), most = vec2(0.0);  // (summer, winter)
    for (int m = 0; m < 6; m++) {
        vec2 pair = lead < 0.0 ? vec2(p[(m + 9) % 12], p[m + 3]) : vec2(p[m + 3], p[(m + 9) % 12]);
        sum += pair;
        least = min(least, pair);
        most = max(most, pair);
    }
    float year = sum.x + sum.y, dry = min(least.x, least.y), limit = 20.0 * mean;
    if (year > 0.0 && sum.y / year < 0.7) limit += sum.x / year < 0.7 ? 140.0 : 280.0;
    if (year < limit) return (year < limit / 2.0 ? 3 : 5) + (mean < 18.0 ? 1 : 0);
    if (hot <= 0.0) return 29;
    if (hot <= 10.0) return 28;
    if (cold >= 18.0) return dry >= 60.0 ? 0 : dry >= 100.0 - 0.04 * year ? 1 : 2;
    int second = 2;
    if (least.y < 0.1 * most.x) second = 1;
    if (least.x < min(40.0, most.y * (1.0 / 3.0)) && (second == 2 || sum.y >= sum.x)) second = 0;
    int third = hot >= 22.0 ? 0 : warm > 3 ? 1 : cold >= -38.0 ? 2 : 3;
    return (cold > 0.0 ? 7 + 3 * second : 16 + 4 * second) + third;
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(koppen);
    if (any(greaterThanEqual(c, size))) return;
    vec4 t1 = imageLoad(warmth_1, c), t2 = imageLoad(warmth_2, c), t3 = imageLoad(warmth_3, c);
    vec4 p1 = imageLoad(rain_1, c), p2 = imageLoad(rain_2, c), p3 = imageLoad(rain_3, c);
    for (int k = 0; k < 4; k++) {
        t[k] = t1[k]; t[k + 4] = t2[k]; t[k + 8] = t3[k];
        p[k] = p1[k]; p[k + 4] = p2[k]; p[k + 8] = p3[k];
    }
    imageStore(koppen, c, ivec4(classify()));
}
