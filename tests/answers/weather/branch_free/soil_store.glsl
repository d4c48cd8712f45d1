// Workgroups of 64x1; masks in place of branches, and both stores in one vector.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D store;
layout(r32f) uniform readonly image2D depth;
layout(rgba32f) uniform readonly image2D sky;
layout(rg32f) uniform readonly image2D ground;
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_store;
layout(r32f) uniform writeonly image2D next_depth;
layout(rg32f) uniform writeonly image2D shed;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(store);
    if (outside(cell, size)) return;
    vec2 both = vec2(imageLoad(store, cell).r, imageLoad(depth, cell).r);
    vec4 air = imageLoad(sky, cell);
    float dry = step(both.y, 0.0);
    float most = dry * float(imageLoad(kind, cell).r == LAND) * min(imageLoad(ground, cell).y * 0.3, 0.15);
    float soak = max(0.0, min(0.06, min(most - both.x, air.y)));
    both.x += soak;
    vec2 lost = min(both, air.z * vec2(dry * both.x * (1.0 / 0.15), 1.0));
    imageStore(shed, cell, vec4(air.y - soak, dot(lost, vec2(1.0)), 0.0, 0.0));
    imageStore(next_store, cell, (both - lost).xxxx);
    imageStore(next_depth, cell, (both - lost).yyyy);
}
