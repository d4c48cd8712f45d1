// Newton: moves each lake's surface by the water that is over, divided by the area that is wet.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D drawdown;
layout(rgba32f) uniform readonly image2D total;  // At an exit, the lake's (depths summed, wet cells, 0, 0)
layout(r32f) uniform readonly image2D volume;
layout(r32f) uniform writeonly image2D next_drawdown;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(drawdown))) return;

    float below = imageLoad(drawdown, cell).r;
    vec2 sums = imageLoad(total, cell).xy;
    float correction = sums.y > 0.0 ? (sums.x - imageLoad(volume, cell).r) / sums.y : 0.0;

    imageStore(next_drawdown, cell, vec4(max(below + correction, 0.0)));
}
