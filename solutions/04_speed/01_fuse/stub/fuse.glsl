// Fuse. The brief is README.md, beside this file, or `erosion show fuse`.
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

// TODO: a function that works out any cell's drop total.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (outside(cell, imageSize(height))) return;

    vec3 state = state_at(cell);

    // TODO: one whole step.

    store(cell, state);
}
