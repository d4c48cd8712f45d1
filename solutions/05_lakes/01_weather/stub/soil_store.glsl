// Soil store. The brief is README.md, beside this file, or `erosion show weather`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D store;
layout(r32f) uniform readonly image2D depth;
layout(rgba32f) uniform readonly image2D sky;  // (fallen, water, demand, melted)
layout(rg32f) uniform readonly image2D ground;  // (top of the rock, thickness of the soil)
layout(r32i) uniform readonly iimage2D kind;
layout(r32f) uniform writeonly image2D next_store;
layout(r32f) uniform writeonly image2D next_depth;
layout(rg32f) uniform writeonly image2D shed;  // (runoff, evaporated)

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(store);
    if (outside(cell, size)) return;

    float stored = imageLoad(store, cell).r;
    float standing = imageLoad(depth, cell).r;

    // TODO: soak, then evaporate.

    imageStore(next_store, cell, vec4(stored));
    imageStore(next_depth, cell, vec4(standing));
    imageStore(shed, cell, vec4(0.0));
}
