// Fuse: a whole step in one pass. Drop totals are worked out where they are needed, and never stored.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"
#include "river_law.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_water;
layout(r32f) uniform writeonly image2D next_sediment;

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

float surface_at(ivec2 cell) {
    vec3 state = state_at(cell);
    return state.x + state.y;
}

float drop_at(ivec2 cell) {
    float total = 0.0;
    for (int i = 0; i < 4; i++) total += squared_fall(surface_at(cell), surface_at(cell + NEIGHBOURS[i]));
    return total;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(height))) return;

    vec3 state = state_at(cell);
    float drop = drop_at(cell);
    vec2 load = state.yz - drop * outflow(drop, state.y) * state.yz;
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = cell + NEIGHBOURS[i];
        vec3 theirs = state_at(neighbour);
        // Five threads work out each drop total. That costs less than writing it and reading it back.
        float rate = outflow(drop_at(neighbour), theirs.y);
        load += squared_fall(surface_at(neighbour), surface_at(cell)) * rate * theirs.yz;
    }

    float delta = cut(drop, state.y, state.z);
    store(cell, vec3(state.x - delta, load.x + rain, load.y + delta));
}
