// A running weighted mean, over seven rows that are shifted to stay on the map; 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D posts;
layout(r32f) uniform writeonly image2D values;
uniform float reach;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    ivec2 count = imageSize(posts), own = c * count / size;
    int first = max(min(own.y - 3, count.y - 7), 0);
    float mean = 0.0, weight = 0.0;
    for (int j = first; j < min(first + 7, count.y); j++) {
        for (int i = 0; i < 7; i++) {
            ivec2 p = ivec2((own.x + count.x + 3 - i) % count.x, j);
            float apart = 0.5 * sqrt(separation((2 * p + 1) * size / (2 * count), c, size));
            float w = clamp(1.0 - apart / reach, 0.0, 1.0) / max(apart, 1e-3);
            weight += w * w;
            if (w > 0.0) mean = mix(mean, imageLoad(posts, p).r, w * w / weight);
        }
    }
    imageStore(values, c, vec4(mean));
}
