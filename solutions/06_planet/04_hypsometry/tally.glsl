// Tally: for one threshold and one row, how many hexes are at or below the threshold.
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
    if (outside(cell, imageSize(counts))) return;

    int found = 0;
    float threshold = low + gap * float(cell.x);
    for (int column = 0; column < imageSize(raw).x; column++) {
        if (imageLoad(raw, ivec2(column, cell.y)).r <= threshold) found++;
    }

    imageStore(counts, cell, ivec4(found));
}
