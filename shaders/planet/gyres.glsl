// Gyres: the stream function at a coarse grid of posts. It is 0 on land.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform writeonly image2D posts;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(posts);
    if (outside(cell, size)) return;

    ivec2 hex = (2 * cell + 1) * imageSize(height) / (2 * size);
    float north = latitude_of(hex, imageSize(height));
    float turn = abs(north) < 60.0 ? sin(PI * abs(north) / 60.0) : -0.3 * sin(PI * (abs(north) - 60.0) / 30.0);
    imageStore(posts, cell, vec4(imageLoad(height, hex).r <= 0.0 ? sign(north) * turn : 0.0));
}
