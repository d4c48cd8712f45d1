// Still water: water, sediment and rock in one pass, with two terms that stop deep water from sloshing.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D sediment;
layout(r32f) uniform readonly image2D drop;
layout(r32f) uniform writeonly image2D next_height;
layout(r32f) uniform writeonly image2D next_water;
layout(r32f) uniform writeonly image2D next_sediment;

uniform float move;
uniform float soft;
uniform float rain;
uniform float carry;
uniform float pick_up;
uniform float settle;
uniform float max_cut;
uniform float calm;

float height_at(ivec2 cell) { return imageLoad(height, cell).r; }
float water_at(ivec2 cell) { return imageLoad(water, cell).r; }
float sediment_at(ivec2 cell) { return imageLoad(sediment, cell).r; }
float drop_at(ivec2 cell) { return imageLoad(drop, cell).r; }
float surface_at(ivec2 cell) { return height_at(cell) + water_at(cell); }

// Water and sediment move in the same proportions, so they travel as one vector.
vec2 load_at(ivec2 cell) { return vec2(water_at(cell), sediment_at(cell)); }

// Any divisor conserves, as long as giver and taker both work it out from the giver's numbers.
float divisor(float total, float depth) {
    return total + soft + calm * depth * depth;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float surface = surface_at(cell);
    vec2 taken = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = wrap(cell + NEIGHBOURS[i], size);
        float rise = max(surface_at(neighbour) - surface, 0.0);
        taken += rise * rise * load_at(neighbour) / divisor(drop_at(neighbour), water_at(neighbour));
    }
    vec2 given = drop_at(cell) * load_at(cell) / divisor(drop_at(cell), water_at(cell));
    vec2 routed = load_at(cell) + move * (taken - given);

    // Deep water no longer cuts in proportion to its depth, or a lake would dig without end.
    float capacity = carry * sqrt(drop_at(cell)) * water_at(cell) / (1.0 + 20.0 * calm * water_at(cell));
    float room = capacity - sediment_at(cell);
    float delta = room > 0.0 ? min(pick_up * room, max_cut) : settle * room;

    // On tall ground float32 rounds the cut, so the water gets what really came off.
    // Without precise, the compiler would simplify that back to delta.
    precise float lowered = height_at(cell) - delta;
    precise float removed = height_at(cell) - lowered;

    imageStore(next_height, cell, vec4(lowered));
    imageStore(next_water, cell, vec4(routed.x + rain));
    imageStore(next_sediment, cell, vec4(routed.y + removed));
}
