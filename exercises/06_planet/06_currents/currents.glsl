// Currents. The brief is README.md, beside this file, or `erosion show currents`.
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
    ivec2 own = cell * count / size;  // The post whose patch this hex is in.

    // TODO: take the weighted mean of the posts within reach.

    imageStore(values, cell, imageLoad(posts, own));
}
