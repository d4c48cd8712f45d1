// Move water. The brief is README.md, beside this file, or `erosion show move-water`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D drop;
layout(r32f) uniform writeonly image2D next_water;

uniform float move;
uniform float soft;
uniform float rain;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: take from the higher neighbours, give to the lower ones, and add the rain.
    float depth = imageLoad(water, cell).r;

    imageStore(next_water, cell, vec4(depth));
}
