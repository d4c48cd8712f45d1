// Move water: each cell gives water to its lower neighbours and takes its share from the higher ones.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "grid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D height;
layout(r32f) uniform readonly image2D water;
layout(r32f) uniform readonly image2D drop;
layout(r32f) uniform writeonly image2D next_water;

uniform float move;
uniform float soft;
uniform float rain;

float water_at(ivec2 cell) { return imageLoad(water, cell).r; }
float drop_at(ivec2 cell) { return imageLoad(drop, cell).r; }
float surface_at(ivec2 cell) { return imageLoad(height, cell).r + water_at(cell); }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(height);
    if (outside(cell, size)) return;

    float surface = surface_at(cell);
    float taken = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = wrap(cell + NEIGHBOURS[i], size);
        float rise = max(surface_at(neighbour) - surface, 0.0);
        // Redo the giver's sum with the giver's numbers, so that both ends agree on what crossed.
        taken += rise * rise * water_at(neighbour) / (drop_at(neighbour) + soft);
    }
    float given = drop_at(cell) * water_at(cell) / (drop_at(cell) + soft);

    imageStore(next_water, cell, vec4(water_at(cell) + move * (taken - given) + rain));
}
