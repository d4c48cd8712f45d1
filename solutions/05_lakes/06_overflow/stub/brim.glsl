// Brim. The brief is README.md, beside this file, or `erosion show overflow`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D shed;  // (runoff, evaporated)
layout(r32i) uniform readonly iimage2D exit;  // The index of this cell's lake's exit.
layout(rgba32f) uniform readonly image2D total;  // At an exit, the lake's (capacity, volume, ...)
layout(rg32f) uniform writeonly image2D spill;  // (least, gain)
layout(r32i) uniform writeonly iimage2D link;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(shed);
    if (outside(cell, size)) return;

    float runoff = imageLoad(shed, cell).x;

    // TODO: an exit holds back what its lake lacks, and seeps if the lake is nearly full.

    imageStore(spill, cell, vec4(0.0, runoff, 0.0, 0.0));
    imageStore(link, cell, ivec4(WAIT));
}
