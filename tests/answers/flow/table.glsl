// A table of opposites, one running total and 64x1 groups; the guard is a block, not a return.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D film;
layout(rgba32f) uniform readonly image2D gifts;
layout(r32f) uniform writeonly image2D next_film;

const int BACK[4] = int[](1, 0, 3, 2);

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID), size = imageSize(next_film);
    if (on_map(p, size)) {
        float depth = imageLoad(film, p).r;
        int i = 4;
        while (i-- > 0) {
            depth -= imageLoad(gifts, p)[i];
            if (on_map(p + NEIGHBOURS[i], size)) depth += imageLoad(gifts, p + NEIGHBOURS[i])[BACK[i]];
        }
        imageStore(next_film, p, vec4(depth, 0, 0, 1));
    }
}
