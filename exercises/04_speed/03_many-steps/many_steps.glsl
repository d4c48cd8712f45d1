// Many steps. The brief is README.md, beside this file, or `erosion show many-steps`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"
#include "river_law.glsl"

const int STEPS = 3;
const int TILE = 20;
const int HALO = 2 * STEPS;
const int SIDE = TILE + 2 * HALO;

// A thread for every cell of the tile and its halo.
layout(local_size_x = 32, local_size_y = 32) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_water;
layout(r32f) uniform writeonly image2D next_sediment;

// TODO: the shared arrays.

// (height, water, sediment)
vec3 state_at(ivec2 cell) {
    cell = wrap(cell, imageSize(height));
    return vec3(imageLoad(height, cell).r, imageLoad(water, cell).r, imageLoad(sediment, cell).r);
}

void store(ivec2 cell, vec3 state) {
    imageStore(next_height, cell, vec4(state.x));
    imageStore(next_water, cell, vec4(state.y));
    imageStore(next_sediment, cell, vec4(state.z));
}

void main() {
    ivec2 slot = ivec2(gl_LocalInvocationID.xy);
    ivec2 cell = ivec2(gl_WorkGroupID.xy) * TILE - HALO + slot;
    // 0 on the outermost ring of slots, 1 on the next, and so on inwards.
    ivec2 from_edge = min(slot, SIDE - 1 - slot);
    int ring = min(from_edge.x, from_edge.y);
    vec3 state = state_at(cell);

    // TODO: STEPS whole steps.

    if (ring >= HALO && !outside(cell, imageSize(height))) store(cell, state);
}
