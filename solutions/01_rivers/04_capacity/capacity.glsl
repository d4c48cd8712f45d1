// Capacity: water with room to spare cuts rock, overloaded water drops it, and sediment rides the flow.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform readonly image2D drop;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_sediment;

uniform float move;
uniform float soft;
uniform float carry;
uniform float pick_up;
uniform float settle;
uniform float max_cut;

float height_at(ivec2 cell) { return imageLoad(height, cell).r; }
float water_at(ivec2 cell) { return imageLoad(water, cell).r; }
float sediment_at(ivec2 cell) { return imageLoad(sediment, cell).r; }
float drop_at(ivec2 cell) { return imageLoad(drop, cell).r; }
float surface_at(ivec2 cell) { return height_at(cell) + water_at(cell); }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    // Sediment leaves a cell in the same proportions as the water that carries it.
    float surface = surface_at(cell);
    float taken = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = wrap(cell + NEIGHBOURS[i], size);
        float rise = max(surface_at(neighbour) - surface, 0.0);
        taken += rise * rise * sediment_at(neighbour) / (drop_at(neighbour) + soft);
    }
    float given = drop_at(cell) * sediment_at(cell) / (drop_at(cell) + soft);
    float routed = sediment_at(cell) + move * (taken - given);

    float capacity = carry * sqrt(drop_at(cell)) * water_at(cell);
    float room = capacity - sediment_at(cell);
    float delta = room > 0.0 ? min(pick_up * room, max_cut) : settle * room;

    // One number leaves the ground and enters the water, so no rock is made or lost.
    imageStore(next_height, cell, vec4(height_at(cell) - delta));
    imageStore(next_sediment, cell, vec4(routed + delta));
}
