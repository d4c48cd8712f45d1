// Spill: each cell works out what it will hand to each of its four neighbours, and keeps the four in one texel.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D film;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D gifts;  // To the east, west, south and north.

float top_at(ivec2 cell) { return imageLoad(ground, cell).r + imageLoad(film, cell).r; }
bool is_rock(ivec2 cell) { return imageLoad(kind, cell).r == ROCK; }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(ground);
    if (outside(cell, size)) return;

    vec4 drop = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = cell + NEIGHBOURS[i];
        if (on_map(neighbour, size) && !is_rock(neighbour)) drop[i] = max(top_at(cell) - top_at(neighbour), 0.0);
    }
    float fall = dot(drop, vec4(1.0));
    float ways = dot(sign(drop), vec4(1.0));

    float held = imageLoad(film, cell).r;
    vec4 runoff = fall > 0.0 ? held * drop / fall : vec4(0.0);
    // Any more than this would leave the cell lower than a neighbour that it has just filled.
    vec4 levelling = drop / (ways + 1.0);

    imageStore(gifts, cell, min(runoff, levelling));
}
