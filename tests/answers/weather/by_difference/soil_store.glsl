// Workgroups of 8x8; works out the new stores, and finds the losses by subtraction.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32f) uniform readonly image2D store;
layout(r32f) uniform readonly image2D depth;
layout(rgba32f) uniform readonly image2D sky;
layout(rg32f) uniform readonly image2D ground;
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_store;
layout(r32f) uniform writeonly image2D next_depth;
layout(rg32f) uniform writeonly image2D shed;

#define HERE(image) imageLoad(image, cell)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(store);
    if (outside(cell, size)) return;
    float held = HERE(store).r, lake = HERE(depth).r, water = HERE(sky).y, demand = HERE(sky).z;
    float most = lake <= 0.0 && HERE(kind).r == LAND ? min(0.15, 0.3 * HERE(ground).y) : 0.0;
    float soak = clamp(most - held, 0.0, min(water, 0.06));
    float kept = (held + soak) * (lake > 0.0 ? 1.0 : max(1.0 - demand / 0.15, 0.0));
    float left = max(lake - demand, 0.0);
    imageStore(next_store, cell, vec4(kept));
    imageStore(next_depth, cell, vec4(left));
    imageStore(shed, cell, vec4(water - soak, (held + soak - kept) + (lake - left), 0.0, 0.0));
}
