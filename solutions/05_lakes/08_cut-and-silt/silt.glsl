// Silt: each cell loses what was cut from it, and keeps as much of the passing load as it has space for.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D ground;  // (top of the rock, thickness of the soil)
layout(rgba32f) uniform readonly image2D work;  // (soil cut, rock cut, space for silt, 0)
layout(rg32f) uniform readonly image2D spill;  // x is the load that a cell passes on.
layout(r32i) uniform readonly iimage2D donors;
layout(rg32f) uniform writeonly image2D next_ground;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;

    vec2 layers = imageLoad(ground, cell).xy;
    vec4 here = imageLoad(work, cell);
    float load = here.x + here.y;
    for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
        load += imageLoad(spill, neighbour_of(cell, findLSB(rest), size)).x;
    }
    float deposit = min(here.z, load);

    // Whatever it was cut from, silt settles as soil.
    imageStore(next_ground, cell, vec4(layers.x - here.y, layers.y - here.x + deposit, 0.0, 0.0));
}
