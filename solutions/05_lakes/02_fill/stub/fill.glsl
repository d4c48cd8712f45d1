// Fill. The brief is README.md, beside this file, or `erosion show fill`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "ways.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32i) uniform readonly iimage2D outlet;
layout(r32f) uniform readonly image2D level;
layout(r32f) uniform writeonly image2D next_level;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // TODO: let this cell's water run off to the lowest level around it.
    float standing = imageLoad(level, cell).r;

    imageStore(next_level, cell, vec4(standing));
}
