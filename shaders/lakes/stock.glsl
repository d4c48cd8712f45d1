// Stock: what to sum over each lake. That is its capacity, its volume, and what gives its wet cells' mean drawdown.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D room;
layout(r32f) uniform readonly image2D depth;
layout(rgba32f) uniform writeonly image2D total;
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(room))) return;

    vec2 here = vec2(imageLoad(room, cell).r, imageLoad(depth, cell).r);
    float wet = float(here.x > 0.0 && here.y > 0.0);
    imageStore(total, cell, vec4(here, wet * (here.x - here.y), wet));
    imageStore(link, cell, ivec4(WAIT));
}
