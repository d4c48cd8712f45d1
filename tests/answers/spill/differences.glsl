// Unrolled by a macro, in 3x5 groups; subtracts grounds and films separately.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "valley.glsl"

layout(local_size_x = 3, local_size_y = 5) in;

layout(r32f) uniform readonly image2D ground;
layout(r32f) uniform readonly image2D film;
layout(r32i) uniform readonly iimage2D kind;
layout(rgba32f) uniform writeonly image2D gifts;

#define STEP(image, n) (imageLoad(image, p).r - imageLoad(image, n).r)
#define DROP(n) (on_map(n, size) && imageLoad(kind, n).r != ROCK ? max(STEP(ground, n) + STEP(film, n), 0.0) : 0.0)

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(ground);
    if (outside(p, size)) return;
    vec4 d = vec4(DROP(p + ivec2(1, 0)), DROP(p - ivec2(1, 0)), DROP(p + ivec2(0, 1)), DROP(p - ivec2(0, 1)));
    int ways = int(d.x > 0.0) + int(d.y > 0.0) + int(d.z > 0.0) + int(d.w > 0.0);
    float fall = (d.x + d.y) + (d.z + d.w);
    imageStore(gifts, p, ways == 0 ? vec4(0) : min(d / fall * imageLoad(film, p).r, d / float(ways + 1)));
}
