// Arrays and scalars in 64x1 groups; a dry cell returns early, and the top is never formed.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 64, local_size_y = 1) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D film;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D gifts;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(ground);
    if (outside(p, size)) return;
    float depth = imageLoad(film, p).r;
    if (depth == 0.0 || imageLoad(kind, p).r == ROCK) {
        imageStore(gifts, p, vec4(0));
        return;
    }
    float d[4] = float[](0.0, 0.0, 0.0, 0.0), fall = 0.0, parts = 1.0;
    for (int i = 3; i >= 0; i--) {
        ivec2 n = p + NEIGHBOURS[i];
        if (!on_map(n, size) || imageLoad(kind, n).r == ROCK) continue;
        float step_down = imageLoad(ground, p).r + depth - imageLoad(ground, n).r - imageLoad(film, n).r;
        if (step_down <= 0.0) continue;
        d[i] = step_down;
        fall += step_down;
        parts++;
    }
    for (int i = 0; i < 4; i++) if (d[i] > 0.0) d[i] = min(depth * d[i] / fall, d[i] / parts);
    imageStore(gifts, p, vec4(d[0], d[1], d[2], d[3]));
}
