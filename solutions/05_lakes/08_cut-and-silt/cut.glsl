// Cut: how much soil and rock each stream takes, and how much silt each cell has space for.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D ground;  // (top of the rock, thickness of the soil)
layout(r32f) uniform readonly image2D level;  // The ground, or in a hollow its brim.
layout(r32f) uniform readonly image2D room;  // Above 0 in a hollow.
layout(r32i) uniform readonly iimage2D receiver;
layout(r32f) uniform readonly image2D flow;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D work;  // (soil cut, rock cut, space for silt, 0)
layout(rg32f) uniform writeonly image2D spill;  // (0, cut - space): a rule for your overflow.

uniform float spacing;
uniform float soil_cut;
uniform float rock_cut;

float level_at(ivec2 cell) { return imageLoad(level, cell).r; }

// How far the lowest donor stands above this cell.
float least_rise(ivec2 cell, ivec2 size) {
    float rise = 1e30;
    for (int way = 0; way < 8; way++) {
        if (!has_neighbour(cell, way, size)) continue;
        ivec2 next = neighbour_of(cell, way, size);
        if (imageLoad(receiver, next).r == index_of(cell, size)) rise = min(rise, level_at(next) - level_at(cell));
    }
    return rise;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;

    float rock = imageLoad(ground, cell).x;
    float soil = imageLoad(ground, cell).y;
    float hollow = imageLoad(room, cell).r;
    bool unprotected = imageLoad(kind, cell).r == LAND;
    ivec2 below = cell_at(imageLoad(receiver, cell).r, size);

    float drop = unprotected && hollow == 0.0 ? level_at(cell) - level_at(below) : 0.0;
    // An outlet is its own receiver, at no distance and with no drop.
    float run = spacing * max(distance(vec2(cell), vec2(below)), 1.0);
    float power = sqrt(imageLoad(flow, cell).r) * drop / run;

    float want = soil_cut * power;
    float limit = drop / 4.0;
    float from_soil = min(min(want, soil), limit);
    float from_rock = want > soil ? min(rock_cut * power * (1.0 - soil / want), limit - from_soil) : 0.0;
    // Without `precise`, a compiler may simplify these two lines away.
    precise float lowered = rock - from_rock;
    precise float booked = rock - lowered;

    float on_land = min(least_rise(cell, size) / 4.0, 0.05 * max(1.0 - power / 0.2, 0.0));
    float space = !unprotected ? 0.0 : hollow > 0.0 ? hollow / 4.0 : on_land;

    imageStore(work, cell, vec4(from_soil, booked, space, 0.0));
    imageStore(spill, cell, vec4(0.0, from_soil + booked - space, 0.0, 0.0));
}
