// Flow: each cell hands over its own four gifts, and takes what each neighbour has set aside for it.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32f) uniform readonly image2D film;
layout(rgba32f) uniform readonly image2D gifts;  // To the east, west, south and north.
layout(r32f) uniform writeonly image2D next_film;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(film);
    if (outside(cell, size)) return;

    float given = dot(imageLoad(gifts, cell), vec4(1.0));
    float taken = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 neighbour = cell + NEIGHBOURS[i];
        // Opposite directions are paired, so flipping the lowest bit gives the way back.
        if (on_map(neighbour, size)) taken += imageLoad(gifts, neighbour)[i ^ 1];
    }

    imageStore(next_film, cell, vec4(imageLoad(film, cell).r - given + taken));
}
