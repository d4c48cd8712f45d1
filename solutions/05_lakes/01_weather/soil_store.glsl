// Soil store: the step's water soaks in or runs off, and the air takes what it can.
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
    if (outside(cell, imageSize(store))) return;

    float stored = imageLoad(store, cell).r;
    float standing = imageLoad(depth, cell).r;
    float water = imageLoad(sky, cell).y;
    float demand = imageLoad(sky, cell).z;
    bool flooded = standing > 0.0;

    bool sealed = flooded || imageLoad(kind, cell).r != LAND;
    float most = sealed ? 0.0 : min(0.15, 0.3 * imageLoad(ground, cell).y);
    // Soil that has been thinned may hold more than its most. That stays until it dries: to clamp it would be a leak.
    float soak = clamp(most - stored, 0.0, min(water, 0.06));
    float from_soil = flooded ? 0.0 : (stored + soak) * min(demand / 0.15, 1.0);
    float from_lake = min(standing, demand);

    imageStore(next_store, cell, vec4(stored + soak - from_soil));
    imageStore(next_depth, cell, vec4(standing - from_lake));
    imageStore(shed, cell, vec4(water - soak, from_soil + from_lake, 0.0, 0.0));
}
