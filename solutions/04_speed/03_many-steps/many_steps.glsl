// Many steps: three steps for one trip through memory. Each spoils two more rings of the halo.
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

// Only what neighbours need is shared. A thread's own state stays in its registers.
shared float surfaces[SIDE][SIDE];
shared vec2 shares[SIDE][SIDE];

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
    ivec2 from_edge = min(slot, SIDE - 1 - slot);
    int ring = min(from_edge.x, from_edge.y);
    vec3 state = state_at(cell);

    for (int done = 0; done < STEPS; done++) {
        float surface = state.x + state.y;
        surfaces[slot.y][slot.x] = surface;
        barrier();

        // Keeping the rises means that nobody reads surfaces after the next barrier, which saves a third.
        float drop = 0.0;
        vec4 rises = vec4(0.0);
        if (ring > 2 * done) {
            for (int i = 0; i < 4; i++) {
                ivec2 neighbour = slot + NEIGHBOURS[i];
                drop += squared_fall(surface, surfaces[neighbour.y][neighbour.x]);
                rises[i] = squared_fall(surfaces[neighbour.y][neighbour.x], surface);
            }
            shares[slot.y][slot.x] = outflow(drop, state.y) * state.yz;
        }
        barrier();

        if (ring > 2 * done + 1) {
            vec2 load = state.yz - drop * shares[slot.y][slot.x];
            for (int i = 0; i < 4; i++) {
                ivec2 neighbour = slot + NEIGHBOURS[i];
                load += rises[i] * shares[neighbour.y][neighbour.x];
            }
            float delta = cut(drop, state.y, state.z);
            state = vec3(state.x - delta, load.x + rain, load.y + delta);
        }
    }

    if (ring >= HALO && !outside(cell, imageSize(height))) store(cell, state);
}
