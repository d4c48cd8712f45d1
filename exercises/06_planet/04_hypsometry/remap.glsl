// Remap. The brief is README.md, beside this file, or `erosion show hypsometry`.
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

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(raw);
    if (outside(cell, size)) return;

    float here = imageLoad(raw, cell).r;

    // TODO: look up its rank in `shares`, and then that rank's height in `table`.

    imageStore(height, cell, vec4(here));
}
