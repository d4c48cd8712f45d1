// Sunlight: the temperature that still water would have, in January, at an equinox and in July.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "blog.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(rgba32f) uniform writeonly image2D balance;

uniform int blog;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float north = latitude_of(cell, size);
    vec4 seasons = vec4(0.0);
    for (int i = 0; i < 3; i++) {
        float summer = summer_at(north, i - 1);
        seasons[i] = blog != 0 ? blog_sea(north, summer) : 28.0 - mix(52.0, 38.0, summer) * north * north / 8100.0;
    }
    imageStore(balance, cell, seasons);
}
