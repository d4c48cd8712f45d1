// Hillshade. The brief is README.md, beside this file, or `erosion show hillshade`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "print.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform writeonly image2D lit;

uniform float relief;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);

    // TODO: return if this thread has no cell.

    // TODO: load the four neighbours, wrapping at the edges, and work out the light.
    float brightness = imageLoad(height, cell).r;

    imageStore(lit, cell, vec4(brightness));
}
