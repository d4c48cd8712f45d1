// Koppen: each hex's class of climate, from its twelve months, by the rules of Peel, Finlayson and McMahon (2007).
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D warmth_1;  // January to April, in degrees C.
layout(rgba32f) uniform readonly image2D warmth_2;  // May to August.
layout(rgba32f) uniform readonly image2D warmth_3;  // September to December.
layout(rgba32f) uniform readonly image2D rain_1;  // The same months, in mm.
layout(rgba32f) uniform readonly image2D rain_2;
layout(rgba32f) uniform readonly image2D rain_3;
layout(r32i) uniform writeonly iimage2D koppen;

// The first class of each group.
const int A = 0;
const int B = 3;
const int C = 7;
const int D = 16;
const int E = 28;

// Six months as (total, least, most).
vec3 summary(vec4 four, vec2 two) {
    vec2 least = min(min(four.xy, four.zw), two);
    vec2 most = max(max(four.xy, four.zw), two);
    return vec3(dot(four, vec4(1.0)) + two.x + two.y, min(least.x, least.y), max(most.x, most.y));
}

float above_ten(vec4 months) { return dot(vec4(greaterThan(months, vec4(10.0))), vec4(1.0)); }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(warmth_1))) return;

    vec4 t1 = imageLoad(warmth_1, cell), t2 = imageLoad(warmth_2, cell), t3 = imageLoad(warmth_3, cell);
    vec4 p1 = imageLoad(rain_1, cell), p2 = imageLoad(rain_2, cell), p3 = imageLoad(rain_3, cell);

    // April to September, and October to March.
    vec3 middle = summary(t2, vec2(t1.w, t3.x));
    vec3 ends = summary(vec4(t3.yzw, t1.x), t1.yz);
    vec3 middle_rain = summary(p2, vec2(p1.w, p3.x));
    vec3 ends_rain = summary(vec4(p3.yzw, p1.x), p1.yz);
    bool northern = middle.x >= ends.x;
    vec3 summer = northern ? middle_rain : ends_rain;
    vec3 winter = northern ? ends_rain : middle_rain;

    float mean = (middle.x + ends.x) / 12.0;
    float coldest = min(middle.y, ends.y);
    float hottest = max(middle.z, ends.z);
    float annual = summer.x + winter.x;
    float driest = min(summer.y, winter.y);
    float allowance = winter.x >= 0.7 * annual ? 0.0 : summer.x >= 0.7 * annual ? 28.0 : 14.0;
    float threshold = 2.0 * mean + allowance;

    // Every group's answer is worked out, and one is chosen at the end. Neighbouring threads then never part ways.
    int arid = B + (annual < 5.0 * threshold ? 0 : 2) + (mean >= 18.0 ? 0 : 1);
    int polar = E + (hottest > 0.0 ? 0 : 1);
    int tropical = A + (driest >= 60.0 ? 0 : driest >= 100.0 - annual / 25.0 ? 1 : 2);
    bool dry_summer = summer.y < 40.0 && summer.y < winter.z / 3.0;
    bool dry_winter = winter.y < summer.z / 10.0;
    int second = dry_summer && (!dry_winter || winter.x >= summer.x) ? 0 : dry_winter ? 1 : 2;
    int third = hottest >= 22.0 ? 0 : above_ten(t1) + above_ten(t2) + above_ten(t3) >= 4.0 ? 1 : coldest < -38.0 ? 3 : 2;
    int seasonal = coldest > 0.0 ? C + 3 * second + third : D + 4 * second + third;

    bool dry = annual < 10.0 * threshold;
    imageStore(koppen, cell, ivec4(dry ? arid : hottest <= 10.0 ? polar : coldest >= 18.0 ? tropical : seasonal));
}
