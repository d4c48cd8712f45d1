// Distance to the nearest marked hex, in hexes of a 256-wide map.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D nearest;
layout(r32f) uniform writeonly image2D apart;

uniform float zoom;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(nearest);
    if (outside(cell, size)) return;

    int found = imageLoad(nearest, cell).r;
    imageStore(apart, cell, vec4(found < 0 ? 1e6 : sqrt(float(separation(cell, cell_at(found, size), size))) / 2.0 / zoom));
}
