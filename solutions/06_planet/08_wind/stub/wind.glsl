// Wind. The brief is README.md, beside this file, or `erosion show wind`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D push;  // The pressure's gradient: (east, north)
layout(rg32f) uniform readonly image2D slope;  // The land's, in km a hex.
layout(r32f) uniform writeonly image2D east;
layout(r32f) uniform writeonly image2D north;

uniform float zoom;  // The map's width over 256.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(push);
    if (outside(cell, size)) return;

    vec2 force = -zoom * imageLoad(push, cell).xy;
    vec2 uphill = zoom * imageLoad(slope, cell).xy;

    // TODO: find the heading, swing it, turn it, and give it a speed.

    imageStore(east, cell, vec4(force.x));
    imageStore(north, cell, vec4(force.y));
}
