// One loop of 49, with the weight as a difference of reciprocals; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D posts;
layout(r32f) uniform writeonly image2D values;
uniform float reach;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(height);
    if (any(greaterThanEqual(c, size))) return;
    ivec2 count = imageSize(posts);
    vec2 sum = vec2(0.0);
    for (int k = 48; k >= 0; k--) {
        ivec2 p = c * count / size + ivec2(k % 7, k / 7) - 3;
        if (p.y < 0 || p.y >= count.y) continue;
        p = wrap(p, count);
        int s = separation(c, (2 * p + 1) * size / (2 * count), size);
        float w = s == 0 ? 1000.0 : max(2.0 * inversesqrt(float(s)) - 1.0 / reach, 0.0);
        sum += w * w * vec2(imageLoad(posts, p).r, 1.0);
    }
    imageStore(values, c, vec4(sum.x / sum.y));
}
