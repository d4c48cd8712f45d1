// Sea heat. The brief is README.md, beside this file, or `erosion show sea-heat`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D heat;  // (January, equinox, July, all that the sun has added)
layout(rgba32f) uniform readonly image2D faces;  // The flow out (east, north-east, north-west), and 1 at sea or 0 on land.
layout(rgba32f) uniform readonly image2D balance;  // The temperatures that still water would have.
layout(rgba32f) uniform writeonly image2D next_heat;

uniform float mixing;
uniform float relax;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(heat);
    if (outside(cell, size)) return;

    vec4 held = imageLoad(heat, cell);

    // TODO: take off what crosses the six faces, and add the sun's share.

    imageStore(next_heat, cell, held);
}
