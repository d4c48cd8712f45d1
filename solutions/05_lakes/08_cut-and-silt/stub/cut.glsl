// Cut. The brief is README.md, beside this file, or `erosion show cut-and-silt`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D ground;  // (top of the rock, thickness of the soil)
layout(r32f) uniform readonly image2D level;  // The ground, or in a hollow its brim.
layout(r32f) uniform readonly image2D room;  // Above 0 in a hollow.
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform readonly image2D flow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D work;  // (soil cut, rock cut, space for silt, 0)
layout(rg32f) uniform writeonly image2D spill;  // (0, cut - space): a rule for your overflow.

uniform float spacing;
uniform float soil_cut;
uniform float rock_cut;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;

    float rock = imageLoad(ground, cell).x;
    float soil = imageLoad(ground, cell).y;

    // TODO: work out the stream's power, the two cuts, and the space for silt.

    imageStore(work, cell, vec4(0.0));
    imageStore(spill, cell, vec4(0.0));
}
