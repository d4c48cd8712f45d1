// One function of a face, called from its owner's side, and a branch for land; 3x5 groups.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "hexes.glsl"
layout(local_size_x = 3, local_size_y = 5) in;
layout(rgba32f) uniform readonly image2D vapour;
layout(rgba32f) uniform readonly image2D faces;
layout(rg32f) uniform readonly image2D clouds;
layout(rgba32f) uniform writeonly image2D next_vapour;
uniform float mixing;
uniform float drying;

float across(ivec2 owner, ivec2 other, int way) {
    float flow = imageLoad(faces, owner)[way], a = imageLoad(vapour, owner).x, b = imageLoad(vapour, other).x;
    return flow >= 0.0 ? (flow + mixing) * a - mixing * b : (flow - mixing) * b + mixing * a;
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(vapour);
    if (any(greaterThanEqual(c, size))) return;
    vec4 v = imageLoad(vapour, c), sky = imageLoad(clouds, c);
    for (int k = 0; k < 3; k++) {
        if (has_hex(c, k, size)) v.x -= across(c, hex_next(c, k, size), k);
        if (has_hex(c, k + 3, size)) v.x += across(hex_next(c, k + 3, size), c, k);
    }
    v.w = sky.x * v.x;
    v.y += v.w;
    if (imageLoad(faces, c).w == 0.0) {
        v.z += 0.7 * v.w;
        v.x *= 1.0 - 0.3 * sky.x;
    } else {
        if (v.x < sky.y) v.xz += drying * (sky.y - v.x);
        v.x -= v.w;
    }
    imageStore(next_vapour, c, v);
}
