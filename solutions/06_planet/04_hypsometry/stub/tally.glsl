// Tally. The brief is README.md, beside this file, or `erosion show hypsometry`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D raw;
layout(r32i) uniform writeonly iimage2D counts;  // A column for each of 1,024 thresholds, and a row for each row of the map.

uniform float low;
uniform float gap;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(counts);
    if (outside(cell, size)) return;

    int found = 0;

    // TODO: go along this row of `raw`. `size` is that of the output.

    imageStore(counts, cell, ivec4(found));
}
