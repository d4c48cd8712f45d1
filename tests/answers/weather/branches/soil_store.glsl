// Workgroups of 3x5; flooded and dry cells take separate branches.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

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
    float held = imageLoad(store, cell).r, lake = imageLoad(depth, cell).r, gone;
    float water = imageLoad(sky, cell).y, demand = imageLoad(sky, cell).z;
    if (lake > 0.0) {
        gone = demand < lake ? demand : lake;
        lake -= gone;
    } else {
        float lack = min(imageLoad(ground, cell).y, 0.5) * 0.3 - held;
        if (imageLoad(kind, cell).r == LAND && lack > 0.0) {
            float soak = min(min(lack, 0.06), water);
            held += soak;
            water -= soak;
        }
        gone = demand >= 0.15 ? held : held * demand / 0.15;
        held -= gone;
    }
    imageStore(next_store, cell, vec4(held));
    imageStore(next_depth, cell, vec4(lake));
    imageStore(shed, cell, vec4(water, gone, 0.0, 0.0));
}
