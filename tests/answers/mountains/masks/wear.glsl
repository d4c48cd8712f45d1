// No branches: land is a factor, and a pole needs no test; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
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
    float h = imageLoad(height, c).r, top = h, wet = 0.0, land = 1.0 - step(h, 0.0);
    ivec2 to = cell_at(imageLoad(receiver, c).r, size);
    for (int k = 0; k < 6; k++) {
        ivec2 n = hex_next(c, k, size);
        float there = imageLoad(height, n).r;
        wet += step(there, 0.0);
        top = min(top, n == to ? h : there);
    }
    float cut = land * max(h - max(imageLoad(height, to).r, 0.0), 0.0) * sqrt(min(imageLoad(area, c).r, 2500)) / 50.0;
    imageStore(work, c, vec4(land * max(imageLoad(uplift, c).r / 50.0, 0.0), cut, land * min(wet / 2000.0, h + 0.001 - cut), top));
    imageStore(carried, c, land * (imageLoad(load, c) + cut));
}
