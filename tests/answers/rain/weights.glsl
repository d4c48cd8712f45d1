// Gathers one weight for each neighbour and one for this hex, with no branches; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform readonly image2D vapour;
layout(rgba32f) uniform readonly image2D faces;
layout(rg32f) uniform readonly image2D clouds;
layout(rgba32f) uniform writeonly image2D next_vapour;
uniform float mixing;
uniform float drying;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(vapour);
    if (any(greaterThanEqual(c, size))) return;
    vec4 me = imageLoad(vapour, c), mine = imageLoad(faces, c);
    float gained = 0.0, kept = 1.0 - 6.0 * mixing;
    for (int k = 0; k < 6; k++) {
        ivec2 n = hex_next(c, k, size);
        float flow = float(has_hex(c, k, size)) * (k < 3 ? mine : -imageLoad(faces, n))[k % 3];
        kept -= max(flow, 0.0);
        gained += (mixing - min(flow, 0.0)) * imageLoad(vapour, n).r;
    }
    vec2 sky = imageLoad(clouds, c).xy;
    float air = kept * me.r + gained, down = sky.x * air;
    float up = mix(0.7 * down, drying * (max(sky.y, air) - air), mine.w);
    imageStore(next_vapour, c, vec4(air, me.yz, 0) + down * vec4(-1, 1, 0, 1) + up * vec4(1, 0, 1, 0));
}
