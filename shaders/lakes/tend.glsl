// Tend: fertility grows with silt, snowmelt and a stream nearby, and falls with drought and waterlogging.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "lakes.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(rg32f) uniform readonly image2D living;  // (fertility from 0 to 1, the usual flow a month)
layout(rg32f) uniform readonly image2D ground;
layout(rg32f) uniform readonly image2D before;
layout(rgba32f) uniform readonly image2D sky;
layout(r32f) uniform readonly image2D store;
layout(r32f) uniform readonly image2D depth;
layout(r32f) uniform readonly image2D flow;
layout(rg32f) uniform writeonly image2D next_living;

uniform float months;
uniform float stream;

const float PARCHED = 0.045;  // Metres in the soil, below which plants suffer.

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(living);
    if (outside(cell, size)) return;

    vec2 was = imageLoad(living, cell).xy;
    float nearby = was.y;
    for (int way = 0; way < 8; way++) {
        if (has_neighbour(cell, way, size)) nearby = max(nearby, imageLoad(living, neighbour_of(cell, way, size)).y);
    }
    float silted = max(imageLoad(ground, cell).y - imageLoad(before, cell).y, 0.0);
    float gain = 20.0 * silted + 0.25 * imageLoad(sky, cell).w + 0.05 * months * min(nearby / stream, 1.0);
    float drought = max(1.0 - imageLoad(store, cell).r / PARCHED, 0.0);
    float loss = months * (0.01 + 0.04 * drought + 0.5 * min(imageLoad(depth, cell).r / 0.1, 1.0));

    float fertility = was.x + (1.0 - was.x) * min(gain, 1.0) - was.x * min(loss, 1.0);
    imageStore(next_living, cell, vec4(fertility, was.y + (imageLoad(flow, cell).r - was.y * months) / 6.0, 0.0, 0.0));
}
