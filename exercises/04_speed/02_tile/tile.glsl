// Tile. The brief is README.md, beside this file, or `erosion show tile`.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"
#include "river_law.glsl"

#define TILE 16
const int HALO = 2;
const int SIDE = TILE + 2 * HALO;

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_water;
layout(r32f) uniform writeonly image2D next_sediment;

shared vec3 states[SIDE][SIDE];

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
    // The cell that goes in slot (0, 0), and the slot of this thread's own cell.
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - HALO;
    ivec2 own = ivec2(gl_LocalInvocationID.xy) + HALO;

    // TODO: fill every slot, the halo's too.
    states[own.y][own.x] = state_at(corner + own);

    // TODO: one whole step, reading only shared memory.
    vec3 state = states[own.y][own.x];

    if (!outside(corner + own, imageSize(height))) store(corner + own, state);
}
