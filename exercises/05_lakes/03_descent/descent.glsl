// Descent. The brief is README.md, beside this file, or `erosion show descent`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32i) uniform writeonly iimage2D receiver;  // The chosen cell's index.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: find the steepest eligible neighbour.
    ivec2 best = cell;

    imageStore(receiver, cell, ivec4(index_of(best, size)));
}
