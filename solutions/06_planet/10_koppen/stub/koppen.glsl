// Koppen. The brief is README.md, beside this file, or `erosion show koppen`.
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

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(warmth_1);
    if (outside(cell, size)) return;

    vec4 t1 = imageLoad(warmth_1, cell), t2 = imageLoad(warmth_2, cell), t3 = imageLoad(warmth_3, cell);
    vec4 p1 = imageLoad(rain_1, cell), p2 = imageLoad(rain_2, cell), p3 = imageLoad(rain_3, cell);

    // TODO: summarise the year, then apply the rules in order.

    imageStore(koppen, cell, ivec4(A));
}
