// Brink: outlets are the sea, and every cell on the edge of the map or of its data. NaN goes no further than this.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform writeonly iimage2D outlet;
layout(r32f) uniform writeonly image2D next_height;

uniform float sea_level;

// This tests the exponent's bits, since a compiler may assume that isnan() is never true.
bool missing(ivec2 cell, ivec2 size) {
    return !on_map(cell, size) || (floatBitsToInt(imageLoad(height, cell).r) & 0x7f800000) == 0x7f800000;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float here = missing(cell, size) ? 0.0 : imageLoad(height, cell).r;
    bool drains = here <= sea_level;
    for (int i = 0; i < 9; i++) drains = drains || missing(cell + ivec2(i % 3, i / 3) - 1, size);
    imageStore(outlet, cell, ivec4(drains));
    imageStore(next_height, cell, vec4(here));
}
