// Gathers one weight for each neighbour and one for this hex, with max for upwind; 8x8 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform readonly image2D heat;
layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform readonly image2D balance;
layout(rgba32f) uniform writeonly image2D next_heat;
uniform float mixing;
uniform float relax;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(heat);
    if (any(greaterThanEqual(c, size))) return;
    vec4 me = imageLoad(heat, c), mine = imageLoad(faces, c);
    vec3 gained = vec3(0.0);
    float kept = 1.0;
    for (int k = 0; k < 6; k++) {
        ivec2 n = hex_next(c, k, size);
        vec4 theirs = imageLoad(faces, n);
        float flow = float(has_hex(c, k, size)) * (k < 3 ? mine : -theirs)[k % 3];
        float stir = mixing * min(mine.w, theirs.w);
        kept -= max(flow, 0.0) + stir;
        gained += (max(-flow, 0.0) + stir) * imageLoad(heat, n).rgb;
    }
    vec3 sun = (imageLoad(balance, c).rgb - me.rgb) * (relax * mine.w);
    imageStore(next_heat, c, vec4(kept * me.rgb + gained + sun, me.a + dot(sun, vec3(1))));
}
