// One function of a face, called from its owner's side on three axes; 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 3, local_size_y = 5) in;
layout(rgba32f) uniform readonly image2D heat;
layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform readonly image2D balance;
layout(rgba32f) uniform writeonly image2D next_heat;
uniform float mixing;
uniform float relax;

vec3 across(ivec2 owner, ivec2 other, int way) {
    vec4 f = imageLoad(faces, owner);
    vec3 a = imageLoad(heat, owner).xyz, b = imageLoad(heat, other).xyz;
    vec3 moved = f[way] * (f[way] < 0.0 ? b : a);
    if (f.w == 1.0 && imageLoad(faces, other).w == 1.0) moved += mixing * a - mixing * b;
    return moved;
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(heat);
    if (any(greaterThanEqual(c, size))) return;
    vec4 before = imageLoad(heat, c), after = before;
    if (imageLoad(faces, c).w > 0.5) {
        after.xyz = mix(before.xyz, imageLoad(balance, c).xyz, relax);
        for (int s = 0; s < 3; s++) after.w += after[s] - before[s];
    }
    for (int k = 0; k < 3; k++) {
        if (has_hex(c, k, size)) after.xyz -= across(c, hex_next(c, k, size), k);
        if (has_hex(c, k + 3, size)) after.xyz += across(hex_next(c, k + 3, size), c, k);
    }
    imageStore(next_heat, c, after);
}
