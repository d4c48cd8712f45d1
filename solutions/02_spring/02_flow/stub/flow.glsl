// Flow. The brief is README.md, beside this file, or `erosion show flow`.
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

    // TODO: subtract this cell's gifts, and add those that its neighbours send this way.
    float depth = imageLoad(film, cell).r;

    imageStore(next_film, cell, vec4(depth));
}
