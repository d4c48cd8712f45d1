// Holdridge: the year's rain against what could evaporate, by Thornthwaite's measure and by Holdridge's own.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D warmth_1;
layout(rgba32f) uniform readonly image2D warmth_2;
layout(rgba32f) uniform readonly image2D warmth_3;
layout(rgba32f) uniform readonly image2D rain_1;
layout(rgba32f) uniform readonly image2D rain_2;
layout(rgba32f) uniform readonly image2D rain_3;
layout(rgba32f) uniform writeonly image2D year;  // (rain, potential evapotranspiration, biotemperature, ratio of dryness)
layout(r32i) uniform writeonly iimage2D bin;  // 8 times the belt, plus the dryness.

const float DAYS[12] = float[](31.0, 28.0, 31.0, 30.0, 31.0, 30.0, 31.0, 31.0, 30.0, 31.0, 30.0, 31.0);

float raised(float base, float power) { return base > 0.0 ? pow(base, power) : 0.0; }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(warmth_1);
    if (outside(cell, size)) return;

    vec4 warmth[3] = vec4[](imageLoad(warmth_1, cell), imageLoad(warmth_2, cell), imageLoad(warmth_3, cell));
    float annual = dot(imageLoad(rain_1, cell) + imageLoad(rain_2, cell) + imageLoad(rain_3, cell), vec4(1.0));
    float index = 0.0;
    float living = 0.0;
    for (int month = 0; month < 12; month++) {
        index += raised(warmth[month / 4][month % 4] / 5.0, 1.514);
        living += clamp(warmth[month / 4][month % 4], 0.0, 30.0) / 12.0;
    }
    float power = ((6.75e-7 * index - 7.71e-5) * index + 0.01792) * index + 0.49239;
    float thirst = 0.0;
    for (int month = 0; month < 12; month++) {
        float declination = 0.409 * sin(2.0 * PI * (30.4 * float(month) + 15.0) / 365.0 - 1.39);
        float daylight = 24.0 / PI * acos(clamp(-tan(radians(latitude_of(cell, size))) * tan(declination), -1.0, 1.0));
        thirst += 16.0 * daylight / 12.0 * DAYS[month] / 30.0 * raised(10.0 * warmth[month / 4][month % 4] / max(index, 1e-6), power);
    }
    float ratio = 58.93 * living / max(annual, 1.0);
    float belt = dot(step(vec3(1.5, 3.0, 6.0), vec3(living)) + step(vec3(12.0, 18.0, 24.0), vec3(living)), vec3(1.0));
    float dryness = dot(step(vec4(0.25, 0.5, 1.0, 2.0), vec4(ratio)) + step(vec4(4.0, 8.0, 16.0, 1e30), vec4(ratio)), vec4(1.0));
    imageStore(year, cell, vec4(annual, thirst, living, ratio));
    imageStore(bin, cell, ivec4(8.0 * belt + dryness));
}
