// Tile: a workgroup loads its cells and a halo into shared memory once, and works from there.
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
// The water and sediment that a cell sends for each unit of squared fall.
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

float surface_at(ivec2 slot) {
    return states[slot.y][slot.x].x + states[slot.y][slot.x].y;
}

float drop_at(ivec2 slot) {
    float total = 0.0;
    for (int i = 0; i < 4; i++) total += squared_fall(surface_at(slot), surface_at(slot + NEIGHBOURS[i]));
    return total;
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - HALO;
    int thread = int(gl_LocalInvocationIndex);

    // There are more slots than threads, so each thread takes every 256th.
    for (int i = thread; i < SIDE * SIDE; i += TILE * TILE) {
        ivec2 slot = ivec2(i % SIDE, i / SIDE);
        states[slot.y][slot.x] = state_at(corner + slot);
    }
    barrier();

    // The outermost ring has no neighbours here, and nobody needs its shares.
    const int INNER = SIDE - 2;
    for (int i = thread; i < INNER * INNER; i += TILE * TILE) {
        ivec2 slot = ivec2(i % INNER, i / INNER) + 1;
        vec2 load = states[slot.y][slot.x].yz;
        shares[slot.y][slot.x] = outflow(drop_at(slot), load.x) * load;
    }
    barrier();

    // Only now may a thread with no cell leave: the others needed it at the barriers.
    ivec2 own = ivec2(gl_LocalInvocationID.xy) + HALO;
    if (outside(corner + own, imageSize(height))) return;

    vec3 state = states[own.y][own.x];
    float drop = drop_at(own);
    vec2 load = state.yz - drop * shares[own.y][own.x];
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = own + NEIGHBOURS[i];
        load += squared_fall(surface_at(neighbour), surface_at(own)) * shares[neighbour.y][neighbour.x];
    }

    float delta = cut(drop, state.y, state.z);
    store(corner + own, vec3(state.x - delta, load.x + rain, load.y + delta));
}
