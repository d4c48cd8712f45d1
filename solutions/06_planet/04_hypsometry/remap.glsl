// Remap: a hex's raw height gives its rank, and its rank gives the height that Earth has there.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D raw;
layout(r32f) uniform readonly image2D shares;  // One row: the share of the planet at or below each threshold.
layout(r32f) uniform readonly image2D table;  // One row: Earth's heights, from rank 0 to rank 1.
layout(r32f) uniform writeonly image2D height;

uniform float low;
uniform float gap;

// The two entries on either side of a place, and how far it is from the first to the second.
void straddle(float place, int entries, out ivec2 pair, out float along) {
    float within = clamp(place, 0.0, float(entries - 1));
    pair = ivec2(int(within), min(int(within) + 1, entries - 1));
    along = fract(within);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(raw))) return;

    float here = imageLoad(raw, cell).r;
    ivec2 pair;
    float along;
    straddle((here - low) / gap, imageSize(shares).x, pair, along);
    float rank = mix(imageLoad(shares, ivec2(pair.x, 0)).r, imageLoad(shares, ivec2(pair.y, 0)).r, along);

    straddle(rank * float(imageSize(table).x - 1), imageSize(table).x, pair, along);
    float lower = imageLoad(table, ivec2(pair.x, 0)).r;
    float upper = imageLoad(table, ivec2(pair.y, 0)).r;

    imageStore(height, cell, vec4(mix(lower, upper, along)));
}
