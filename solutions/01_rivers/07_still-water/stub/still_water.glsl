// Still water. The brief is README.md, beside this file, or `erosion show still-water`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform readonly image2D drop;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_water;
layout(r32f) uniform writeonly image2D next_sediment;

uniform float move;
uniform float soft;
uniform float rain;
uniform float carry;
uniform float pick_up;
uniform float settle;
uniform float max_cut;
uniform float calm;

// TODO: a function that gives any cell's divisor.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float ground = imageLoad(height, cell).r;
    float depth = imageLoad(water, cell).r;
    float load = imageLoad(sediment, cell).r;

    // TODO: move the water and the sediment, and cut the rock.

    imageStore(next_height, cell, vec4(ground));
    imageStore(next_water, cell, vec4(depth));
    imageStore(next_sediment, cell, vec4(load));
}
