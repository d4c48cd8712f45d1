// Walks with hex_away, and leaves early at sea; 64x1 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 64, local_size_y = 1) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D load;
layout(r32f) uniform readonly image2D uplift;
layout(r32i) uniform readonly iimage2D receiver;
layout(r32i) uniform readonly iimage2D area;
layout(rgba32f) uniform writeonly image2D work;
layout(r32f) uniform writeonly image2D carried;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    float h = imageLoad(height, c).r, top = h, below = h;
    int wet = 0;
    for (int k = 5; k >= 0; k--) {
        ivec2 n = hex_away(c, k, 1, size);
        if (!on_map(n, size)) continue;
        float there = imageLoad(height, n).r;
        wet += int(there <= 0.0);
        if (index_of(n, size) == imageLoad(receiver, c).r) below = there;
        else top = min(top, there);
    }
    if (h <= 0.0) {
        imageStore(work, c, vec4(0, 0, 0, top));
        imageStore(carried, c, vec4(0));
        return;
    }
    float left = mix(h, clamp(below, 0.0, h), min(0.02 * sqrt(imageLoad(area, c).r), 1.0));
    imageStore(work, c, vec4(0.02 * max(imageLoad(uplift, c).r, 0.0), h - left, min(wet * 5e-4, left + 1e-3), top));
    imageStore(carried, c, imageLoad(load, c) + h - left);
}
