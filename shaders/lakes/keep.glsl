// Keep: a lake keeps what reached its exit and did not pass on.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D spill;
layout(rg32f) uniform readonly image2D shed;
layout(rgba32f) uniform readonly image2D total;
layout(r32i) uniform readonly iimage2D donors;
layout(r32f) uniform writeonly image2D flow;
layout(r32f) uniform writeonly image2D volume;
layout(r32f) uniform writeonly image2D drawdown;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(spill);
    if (outside(cell, size)) return;

    float arriving = imageLoad(shed, cell).x;
    for (int rest = imageLoad(donors, cell).r; rest != 0; rest &= rest - 1) {
        arriving += imageLoad(spill, neighbour_of(cell, findLSB(rest), size)).x;
    }
    float leaving = imageLoad(spill, cell).x;
    vec4 lake = imageLoad(total, cell);
    precise float kept = lake.y + (arriving - leaving);
    imageStore(flow, cell, vec4(leaving));
    imageStore(volume, cell, vec4(clamp(kept, 0.0, lake.x)));
    // Newton's method needs some cell to be wet, so start a little above the last surface.
    imageStore(drawdown, cell, vec4(max(0.999 * lake.z / max(lake.w, 1.0) - 0.01, 0.0)));
}
