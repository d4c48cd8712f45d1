// Pace: the flows for one round.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform writeonly image2D next_faces;

uniform float factor;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(faces))) return;

    imageStore(next_faces, cell, imageLoad(faces, cell) * vec4(vec3(factor), 1.0));
}
