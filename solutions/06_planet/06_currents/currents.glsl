// Currents: fills the map in between a coarse grid of posts, by inverse-distance weighting.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;  // Gives only the map's size.
layout(r32f) uniform readonly image2D posts;  // A small image, with one value for each post.
layout(r32f) uniform writeonly image2D values;

uniform float reach;  // In hexes.

// The hex that a post stands on.
ivec2 hex_of(ivec2 post, ivec2 count, ivec2 size) {
    return (2 * post + 1) * size / (2 * count);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    ivec2 count = imageSize(posts);
    // The post whose patch this hex is in.
    ivec2 own = cell * count / size;

    float total = 0.0;
    float weights = 0.0;
    for (int row = max(own.y - 3, 0); row <= min(own.y + 3, count.y - 1); row++) {
        for (int column = own.x - 3; column <= own.x + 3; column++) {
            ivec2 post = ivec2((column + count.x) % count.x, row);
            float apart = sqrt(float(separation(cell, hex_of(post, count, size), size))) / 2.0;
            // The weight fades to nothing at the reach, so the window's edge leaves no mark.
            float closeness = max(reach - apart, 0.0) / (reach * max(apart, 0.001));
            float weight = closeness * closeness;
            total += weight * imageLoad(posts, post).r;
            weights += weight;
        }
    }

    imageStore(values, cell, vec4(total / weights));
}
