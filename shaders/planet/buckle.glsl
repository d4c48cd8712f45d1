// Buckle: ground rises near plates that close, and sinks a little near those that part.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "globe.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32i) uniform readonly iimage2D nearest;
layout(r32f) uniform readonly image2D apart;
layout(r32f) uniform readonly image2D closing;
layout(r32f) uniform writeonly image2D values;

const float RANGE_WIDTH = 2.5;
const float RIFT = 0.3;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(nearest);
    if (outside(cell, size)) return;

    float speed = imageLoad(closing, cell_at(max(imageLoad(nearest, cell).r, 0), size)).r;
    imageStore(values, cell, vec4((speed > 0.0 ? 1.0 : RIFT) * tanh(2.0 * speed) * bell(imageLoad(apart, cell).r, RANGE_WIDTH)));
}
