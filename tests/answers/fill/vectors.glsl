// Workgroups of 8x8; no loop, but a macro and two vectors of four levels.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform writeonly image2D next_level;

#define L(way) imageLoad(level, has_neighbour(cell, way, size) ? neighbour_of(cell, way, size) : cell).r

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;
    vec4 four = min(vec4(L(0), L(1), L(2), L(3)), vec4(L(4), L(5), L(6), L(7)));
    vec2 two = min(four.xy, four.zw);
    float low = min(min(two.x, two.y), imageLoad(level, cell).r), bed = imageLoad(height, cell).r;
    imageStore(next_level, cell, vec4(mix(max(low, bed), bed, imageLoad(outlet, cell).r == 1)));
}
